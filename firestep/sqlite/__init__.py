"""The SQLite database, and what keeps it whole when its files are copied, moved or damaged."""
