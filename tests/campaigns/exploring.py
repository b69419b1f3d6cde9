"""Warbands of each faction, taken as far as an Exploration Roll."""

from tests.campaigns.table import ANTIOCH, COURT, GRAIL, HERETICS, PILGRIMS, SULTANATE, Table
from tests.helpers import model

WISDOM = "House of Wisdom"
LEADERS = {
    ANTIOCH: "Lieutenant",
    PILGRIMS: "War Prophet",
    SULTANATE: "Yüzbaşı",
    WISDOM: "Jabirean Alchemist",
    HERETICS: "Heretic Priest",
    GRAIL: "Lord of Tumours",
    COURT: "Praetor",
}


def warband(faction=ANTIOCH, *others, **fields):
    fields |= {"faction": SULTANATE, "variant": WISDOM} if faction == WISDOM else {"faction": faction}
    fields |= {"options": ["Sin: Wrath"]} if faction == COURT else {}
    return Table(model(LEADERS[faction], name="Ada"), *others, **fields)


def at(place, faction=ANTIOCH, *others, **fields):
    """A warband that has just made the Exploration Roll of a place such as "Rare 12"."""
    table, total = place.split()
    game = 10 if table == "Legendary" or int(total) > 24 else 3
    return warband(faction, *others, game=game, **fields).play().find(int(total), table)


def respond(table, answers):
    """Text is a choice, and anything else the faces of a roll or a number."""
    for answer in answers:
        if isinstance(answer, str):
            table.choose(answer)
        else:
            table.answer(*answer if isinstance(answer, tuple) else [answer])
    return table
