"""Trench Companion's two JSON forms: the export for Tabletop Simulator, and the full record."""
