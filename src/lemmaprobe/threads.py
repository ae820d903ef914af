"""One BLAS thread for each process, since the parallelism is across claims."""

import os

_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def load_libraries_single_threaded() -> None:
    """For libraries that are not loaded yet. `verify` limits those that are."""
    os.environ.update(dict.fromkeys(_VARIABLES, "1"))
