"""How a game can end, by its scenario and its number of sides."""

from collections import Counter
from collections.abc import Sequence

from armoury.schema.campaign import CampaignFigures, Outcome
from campaigns.models import OUTCOMES


def outcome_choices(figures: CampaignFigures) -> list[tuple[str, str]]:
    return [(outcome, label) for outcome, label in OUTCOMES.items() if outcome in figures.points]


def winners_of(figures: CampaignFigures, scenario: str, sides: int) -> int:
    for each in figures.multiplayer_scenarios:
        if each.name == scenario and each.sides[0] <= sides <= each.sides[1]:
            return each.winners
    return 1


def outcomes_from(figures: CampaignFigures, scenario: str, own: Outcome, sides: int) -> list[Outcome]:
    """Each side's outcome, the reporter's first. A report names any other winners before the losers."""
    if own == "drawn":
        return [own] * sides
    winners = winners_of(figures, scenario, sides) - (own == "won")
    return [own, *("won" if place < winners else "lost" for place in range(sides - 1))]


def impossibility(figures: CampaignFigures, scenario: str, outcomes: Sequence[str]) -> str:
    """Why a game cannot have ended so, or nothing if it can."""
    counts, winners = Counter(outcomes), winners_of(figures, scenario, len(outcomes))
    has_draws = "drawn" in figures.points
    if counts["drawn"] and not has_draws:
        return "These rules have no draws. Say who won."
    if counts["won"] and counts["drawn"]:
        return "A game that one side won cannot be a draw for another."
    if counts["drawn"] == 1:
        return "One side cannot draw alone."
    if counts["lost"] == len(outcomes):
        return f"Every side cannot have lost. Say who won{', or make it a draw' * has_draws}."
    if counts["won"] and counts["won"] != winners:
        expected = "one winner" if winners == 1 else f"{winners} winners"
        return f"{scenario or 'A game with no scenario'} has {expected}, and this gives {counts['won']}."
    return ""
