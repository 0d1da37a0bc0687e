"""Patterns, irregular words and predictions."""
