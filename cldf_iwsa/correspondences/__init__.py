"""What aligned sets say about sounds."""
