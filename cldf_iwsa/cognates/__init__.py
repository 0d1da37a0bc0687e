"""From distances to sets, and the study that holds them."""
