"""Finding claims: where they live, importing their files, and selecting among them."""
