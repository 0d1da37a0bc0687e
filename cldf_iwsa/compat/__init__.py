"""LingPy's LexStat and Partial, over our pipeline. Nothing else here imports this package."""
