"""What a model's rules make of an attack. The dice themselves are in armoury.odds."""
