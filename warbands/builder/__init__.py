"""What the builder page shows and does, between the rules and the templates."""
