"""Wordlists in one table."""
