"""Exploring, and selling the wyrdstone that it finds."""

from collections import Counter
from collections.abc import Iterator, Sequence

from armoury.names import slug
from campaigns.sequence.questions import Option
from campaigns.systems.wyrdwars import wording
from campaigns.systems.wyrdwars.outcomes import resolve
from campaigns.systems.wyrdwars.play import Play
from campaigns.systems.wyrdwars.schema import Location

_FACES = range(1, 7)
_NO_LOCATION = "none"
# Dice, highest first.
Hand = tuple[int, ...]


def explore(play: Play, dice: int) -> Location | None:
    play.begin("Exploration", "exploration")
    if not dice:
        return None
    figures = play.figures
    hint = play.explain(
        f"Up to {figures.dice_kept} are kept. Their sum gives wyrdstone, and a set a location."
    )
    rolled = play.roll("exploration", f"Roll {wording.dice(dice)}", hint, dice)
    knack = figures.knacks.shifts_exploration
    may_shift = any(play.is_standing(model) and play.has(model, knack) for model in play.sheet.models)
    plain = _hands(rolled, figures.dice_kept)
    best = _best_hands(play, [*plain, *(each for hand in plain if may_shift for each in _shifted(hand))])

    def option(value: str, location: Location | None, hand: Hand) -> Option:
        label = f"{location.name if location else 'No location'}, and {_shards_in(play, hand)}"
        kept = f"Keep {wording.faces(hand)}{'' if hand in plain else f', using {knack}'}."
        return Option(value, label, f"{kept} {location.text if location else ''}".strip())

    options = [option(value, *pair) for value, pair in best.items()]
    hint = "You resolve one location. Each is shown with the dice that find the most wyrdstone."
    location, hand = best[play.choose("exploration kept", "Which find do you take?", hint, options)]
    play.shards += play.rules.shards_for(sum(hand))
    kept = "" if sorted(hand) == sorted(rolled) else f", kept as {wording.faces(hand)}"
    play.say(f"Exploration: {wording.faces(rolled)}{kept}, for {_shards_in(play, hand)}.")
    return location


def _shards_in(play: Play, hand: Hand) -> str:
    return wording.shards(play.rules.shards_for(sum(hand)))


def _hands(rolled: Sequence[int], size: int) -> list[Hand]:
    """Every way to keep `size` of the dice. It is built face by face, so many dice cost no more time."""
    size = min(size, len(rolled))
    hands: list[Hand] = [()]
    for face, count in sorted(Counter(rolled).items(), reverse=True):
        hands = [hand + (face,) * n for hand in hands for n in range(min(count, size - len(hand)) + 1)]
    return [hand for hand in hands if len(hand) == size]


def _shifted(hand: Hand) -> Iterator[Hand]:
    for place, face in enumerate(hand):
        for other in (face + 1, face - 1):
            if other in _FACES:
                yield tuple(sorted((*hand[:place], other, *hand[place + 1 :]), reverse=True))


def _best_hands(play: Play, hands: list[Hand]) -> dict[str, tuple[Location | None, Hand]]:
    """For each location that can be found, the highest hand that finds it. The largest sets come first."""
    best: dict[str, tuple[Location | None, Hand]] = {}
    for hand in sorted(hands, key=sum, reverse=True):
        sets = (play.rules.locations_by_dice.get((count, face)) for face, count in Counter(hand).items())
        locations = [location for location in sets if location]
        for location in locations:
            best.setdefault(slug(location.name), (location, hand))
        if not locations:
            best.setdefault(_NO_LOCATION, (None, hand))
    return dict(sorted(best.items(), key=lambda pair: -place.dice if (place := pair[1][0]) else 0))


def resolve_location(play: Play, location: Location | None) -> None:
    play.begin("Location", "exploration")
    if location:
        play.say(f"{location.name}: {location.text}")
        with play.following(slug(location.name)):
            resolve(play, "location", location.name, location)


def sell_wyrdstone(play: Play) -> None:
    play.begin("Wyrdstone", "quartermaster")
    prices = play.figures.shard_prices
    if sold := min(play.shards, len(prices)):
        row = prices[sold - 1]
        ahead = play.standings.rivals_ahead(play.figures.well_ahead, len(row) - 1)
        play.gain_loot(f"Sold {wording.shards(sold)} of wyrdstone", row[ahead])
    if lost := play.shards - sold:
        play.say(f"No more than {sold} can be sold, so the warband loses {wording.shards(lost)}.")
