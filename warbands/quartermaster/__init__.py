"""A campaign warband between games: its ledger, its Arsenal, and what the builder's edits cost it."""
