"""What leagues and tournaments share: stating their rules, joining them, and pairing their players."""
