"""Added packs: their files, checking and storing them, and carrying them in a roster file."""
