"""Firestep's public surface is its command, its HTTP routes and its file formats, not these modules."""
