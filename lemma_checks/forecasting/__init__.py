"""R. Green, Z. Abdallah, T. Silva Filho, Exposure Bias as Epistemic Underidentification in Recursive
Forecasting, arXiv 2606.12990. The statements follow a third party's summary of the paper.
"""
