"""Optional sign-in, which makes every device one player."""
