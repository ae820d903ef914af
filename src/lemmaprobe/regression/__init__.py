"""What an edit did: the baseline, the paper's statements, and the claims that rest on a failure."""

from lemmaprobe.regression.dependencies import blame
from lemmaprobe.regression.reference import Reference

__all__ = ["Reference", "blame"]
