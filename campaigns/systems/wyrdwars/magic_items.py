"""Finding magic items, each of which only one warband of the campaign can have."""

from armoury.schema.roll_tables import D66, RollTable
from campaigns.sequence.questions import Option
from campaigns.systems.wyrdwars.play import Play
from warbands.rules.campaign_checks import every_copy

# After this many rolls for one item, the chart's first free item is taken.
_MOST_ROLLS = 30


def _chart(play: Play) -> RollTable:
    return play.rules.roll_tables[play.figures.magic_table]


def _own(play: Play) -> set[str]:
    return {offer.item.name for _, _, offer in every_copy(play.sheet)}


def keep_artefact(play: Play, source: str) -> None:
    """The item was rolled for at the table, so the player names it."""
    own, items = _own(play), play.edition.items
    rows = [row for row in _chart(play).rows if row.name not in own]
    options = {items[row.name].key: row for row in rows}
    if options:
        listed = [Option(key, f"{row.label} {row.name}") for key, row in options.items()]
        chosen = play.choose("artefact", "Which magic item was it?", "It was rolled for when found.", listed)
        play.find(source, [options[chosen].name])


def find_magic_items(play: Play, key: str, source: str, count: int) -> None:
    held = {key for rival in play.rivals or () for key in rival.rarities}
    taken = {row.name for row in _chart(play).rows if play.edition.items[row.name].key in held}
    for number in range(count):
        taken |= _own(play)
        if name := _roll_for_item(play, f"{key} magic item {number}", source, taken):
            play.find(source, [name])
        else:
            play.say(f"{source}: every magic item is already in the campaign, so none is found.")


def _roll_for_item(play: Play, key: str, source: str, taken: set[str]) -> str:
    """Adds to `taken` any item that the player says a rival has."""
    chart = _chart(play)
    for attempt in range(_MOST_ROLLS):
        if all(row.name in taken for row in chart.rows):
            break
        hint = play.explain(f"Roll {chart.dice}.", play.rules.cite("magic_items"))
        labels = ("Tens", "Units") if chart.dice == D66 else ()
        title = f"{source}: which magic item?{' Roll again' if attempt else ''}"
        thrown = play.roll(f"{key} {attempt}", title, hint, len(chart.faces), chart.faces[0], labels)
        name = chart.row_for(chart.roll_of(thrown)).name
        if name not in taken and not _is_with_rival(play, f"{key} {attempt}", name):
            return name
        taken.add(name)
        play.say(f"{name} is already in the campaign.")
    return next((row.name for row in chart.rows if row.name not in taken), "")


def _is_with_rival(play: Play, key: str, name: str) -> bool:
    if play.rivals is not None:
        return False
    item = play.edition.items[name]
    options = [Option("keep", "No: keep it", item.text), Option("rival", "Yes: roll again")]
    with play.following(item.key):
        title = f"Does another warband have {name}?"
        return play.choose(f"{key} owner", title, "Each magic item is unique.", options) == "rival"
