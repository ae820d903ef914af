"""A draw as a function of standard normals, and the margins of its events."""
