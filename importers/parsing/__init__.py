"""Names and phrases as players type them, for the readers of formats and for the matching alike."""
