"""Alignment of sound sequences."""
