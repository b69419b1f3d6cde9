"""A pasted table of entries: from its text to rows of cells, to a review, to a list in a player's pack."""
