"""Confidence intervals, tail diagnostics, random streams and the ledger of alpha."""
