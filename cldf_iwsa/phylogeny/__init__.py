"""From cognate sets to characters, distances and quick trees."""
