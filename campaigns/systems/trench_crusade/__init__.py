"""Trench Crusade's campaign: Patrons, Threshold Values, Trauma, promotions and exploration."""
