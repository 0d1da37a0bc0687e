"""Quick trees from cognate sets."""
