"""From strings to sounds. Nothing here knows of wordlists."""
