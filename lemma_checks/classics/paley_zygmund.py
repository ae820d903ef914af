r"""The Paley–Zygmund inequality: the second moment method.

R. Paley and A. Zygmund, On some series of functions, Proceedings of the Cambridge Philosophical Society 28
(1932).
"""

from hypothesis import assume
from hypothesis import strategies as st

from lemmaprobe import Comparison, claim, exact
from lemmaprobe.strategies import Law, laws

GIVEN = {"law": laws(0, 1, atoms=3), "theta": st.floats(0, 0.99)}


@claim("paley-zygmund", GIVEN, source="cited")
def paley_zygmund(law: Law, theta: float, power: int = 2) -> Comparison:
    r"""For $X \ge 0$ and $0 \le \theta < 1$: $P(X > \theta EX) \ge (1 - \theta)^2 (EX)^2 / EX^2$."""
    assume(law.mean > 1e-12)
    chance = law.weights @ (law.values > theta * law.mean)
    return exact(chance) >= (1 - theta) ** power * law.mean**2 / (law.variance + law.mean**2)


@claim("paley-zygmund/first-power", GIVEN, source="derived", expect="refuted")
def first_power(law: Law, theta: float) -> Comparison:
    r"""Wrong: $1 - \theta$ in place of its square."""
    return paley_zygmund(law, theta, power=1)
