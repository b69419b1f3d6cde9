"""Packs that an operator or a player adds: reading, checking, versioning, and making them with forms."""
