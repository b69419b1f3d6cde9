"""Handed-in lists, for the batch check and tournaments alike: reading, freezing, judging, printing."""
