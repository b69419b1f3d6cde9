"""The database backend for DATABASE_URL."""
