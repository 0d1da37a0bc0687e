"""The round trip with an expert."""
