"""The engine for word pairs that every method and aligner shares."""
