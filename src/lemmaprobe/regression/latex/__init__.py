"""Reading a LaTeX source without running TeX."""
