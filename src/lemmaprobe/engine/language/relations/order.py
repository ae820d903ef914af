"""a <= b, a >= b, and a condition that the claim has decided itself."""

from lemmaprobe.engine.language.relations.base import Relation


class AtMost(Relation):
    name = "<="


class AtLeast(Relation):
    """Stored with the sides swapped."""

    name = ">="
    side_names = ("right", "left")


class Holds(Relation):
    """1 <= 0 where the condition is false, and 0 <= 0 where it is true."""

    name = "holds"
    has_size = False

    def refutation(self, how: str) -> str:
        return "The condition is false at the witness."
