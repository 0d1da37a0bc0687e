"""From words to the distances between them."""
