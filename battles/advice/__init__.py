"""What the rules make of a game's state: the Initiative, Morale Checks and the score."""
