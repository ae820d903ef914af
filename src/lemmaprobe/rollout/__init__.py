"""Experiments on exposure bias in recursive forecasting; see docs/forecasting.md."""
