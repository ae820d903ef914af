"""Y. Zhou, S. Tu, CLT-Optimal Parameter Error Bounds for Linear System Identification, arXiv 2604.21270.

A statement whose source is "derived" is our re-derivation: its form and constants may differ from the print.
"""
