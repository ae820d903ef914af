"""One BLAS thread for each process, since the parallelism is across claims."""

# For libraries that are not loaded yet. `verify` limits those that are.
SINGLE_THREADED = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)
