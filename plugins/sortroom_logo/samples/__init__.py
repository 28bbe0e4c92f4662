"""The taught logos: their renditions, their cache, and guessing among them."""
