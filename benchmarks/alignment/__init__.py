"""Alignment accuracy on the BDPA (List and Prokić 2014)."""
