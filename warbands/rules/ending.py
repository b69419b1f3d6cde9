"""How a campaign ends, for one warband. Who has won a league is decided on its board."""

from collections.abc import Iterator
from datetime import date, timedelta

from armoury.schema.campaign import EndingRules
from armoury.schema.ruleset import Words
from warbands.document import Ending
from warbands.rules.sheet import Problem, Sheet
from warbands.rules.tally import Tally, tally_of


def usual_ending(rules: EndingRules) -> Ending | None:
    """The ending that every campaign of a game has from its start, if the book leaves nothing to pick."""
    return Ending(kind=rules.kinds[0], target=rules.target) if rules.is_fixed else None


def last_day(ending: Ending) -> date | None:
    if ending.kind == "weeks" and ending.began:
        return ending.began + timedelta(weeks=ending.target, days=-1)
    return None


def is_reached(ending: Ending, tally: Tally, today: date) -> bool:
    """Whether the campaign is over for a warband, going by its own record alone."""
    match ending.kind:
        case "games":
            return tally.played >= ending.target
        case "points":
            return tally.points >= ending.target
        case "weeks":
            return today > (last_day(ending) or today)
        case _:
            return ending.is_eliminated


def ending_text(ending: Ending, words: Words) -> str:
    plural = "s" * (ending.target != 1)
    match ending.kind:
        case "games":
            return f"{ending.target} {words.game}{plural}"
        case "points":
            return f"First to {ending.target} Victory Point{plural}"
        case "weeks":
            day = last_day(ending)
            return f"{ending.target} week{plural}" + (f", to {day.day} {day:%b %Y}" if day else "")
        case "elimination":
            return f"Last {words.warband} standing, with {ending.target} Victory Point{plural} at most"
        case "endless":
            return "Endless"


def check_scores(sheet: Sheet) -> Iterator[Problem]:
    """Only a roster file can give a warband these: play offers no such draw, and discards such points."""
    edition, campaign = sheet.catalogue.edition, sheet.document.campaign
    if not (campaign and (rules := edition.campaign)):
        return
    words, source = edition.ruleset.words, rules.cite("victory")
    for game in campaign.games:
        if game.outcome not in rules.figures.points:
            message = f"{words.game.capitalize()} {game.number} is drawn, and can only be won or lost"
            yield Problem("outcome", message, source, "No draws", str(game.number))
    most = campaign.ending.most_points if campaign.ending else None
    if most and (points := tally_of(campaign).points) > most:
        message = f"The {words.warband} has {points} Victory Points, and can have {most} at most"
        yield Problem("victory-points", message, source, f"{most} points at most", "", points - most)
