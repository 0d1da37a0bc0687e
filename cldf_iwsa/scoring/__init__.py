"""Models that say how alike two sounds, or two words, are."""
