"""WyrdWars' campaign: wyrdstone, locations, magic items, injuries and Level Ups."""
