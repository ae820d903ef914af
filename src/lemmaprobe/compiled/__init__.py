"""The Numba kernels of the models. Only this package imports Numba; import it inside functions."""
