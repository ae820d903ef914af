"""How many false statements the engine catches, beside a plain property-based test."""
