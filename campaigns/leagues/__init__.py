"""Several warbands in one campaign: who is in it, the games between them, and the board."""

# Who the log says did something, when that was not a player.
ORGANISER = "The organiser"
