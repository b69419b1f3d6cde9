"""What a public site needs: rate limits, a health check and pruning."""
