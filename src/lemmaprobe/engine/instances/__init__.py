"""From strategies to choices to values."""
