"""Looking for the worst instance. Nothing that is seen here can refute a claim."""
