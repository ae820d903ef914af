"""What a comparison with unknown constants becomes: the least K at which it holds, over 1."""

from lemmaprobe.engine.language.relations.hidden_constant import UpToConstant


class LeastConstant(UpToConstant):
    def refutation(self, how: str) -> str:
        return (
            f"No values of the constants will do: it fails at the witness for all of them, confirmed {how}."
        )
