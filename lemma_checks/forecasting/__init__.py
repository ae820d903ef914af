r"""Exposure Bias as Epistemic Underidentification in Recursive Forecasting

Authors: R. Green, Z. Abdallah and T. Silva Filho, arXiv 2606.12990
Seen: We have not seen this paper, only a third party's summary of it. "Printed" means that a statement stands
    in that summary.

All laws here are finite, and everything is computed in rational arithmetic.

Notation:
    A state is a window $x = (y_t, \dots, y_{t-p+1})$ of a series. A predictor $g$ feeds itself, $T_g(x) =
        (g(x), x_1, \dots, x_{p-1})$, and $\Phi_g(x) = g(T_g(x))$ is its two-step forecast.
    $Z$ is a state, its provenance $P$ says whether it was observed or generated, and $Y$ is the next value.
    $R(g)$ is the squared-error risk of $g$, and $R^*(\cdot)$ the least risk for $Y$ given what is listed.
    $g^*$ is the one-step Bayes predictor, and $g_{TF}$ the one trained by teacher forcing, on observed
        states.
Parameters:
    law: the law of $(Z, P, Y)$, as weighted atoms
    p: the length of the window
Order: rollout-thm-1, rollout-expansion, rollout-thm-2, rollout-eq-3, rollout-example
"""
