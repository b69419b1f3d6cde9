"""From a draft to a roster file. `search.best_match` is the way in."""
