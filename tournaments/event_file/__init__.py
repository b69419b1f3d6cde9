"""A whole tournament as one file, `firestep-tournament/1`. docs/formats.md is its manual."""
