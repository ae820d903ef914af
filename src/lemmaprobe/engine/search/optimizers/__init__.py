"""One file for each optimizer, behind the interface in `base`."""
