"""Running claims on workers, and remembering what has finished."""
