"""Linear dynamical systems x_{t+1} = A x_t + w_t: exact second moments, stability and simulation."""

from lemmaprobe.lds.covariance import Covariance
from lemmaprobe.lds.simulation import Simulation
from lemmaprobe.lds.stability import NotStableError, Stability
from lemmaprobe.lds.system import LinearSystem

__all__ = ["Covariance", "LinearSystem", "NotStableError", "Simulation", "Stability"]
