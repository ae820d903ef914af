"""The engine, which knows no paper. docs/architecture.md follows a claim through its packages."""
