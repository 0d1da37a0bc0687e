"""The default method: from evidence about two words to the probability that they are cognate."""
