"""The campaign of Grimdark Future."""
