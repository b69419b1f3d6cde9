"""What the mission's random events give or take."""

from collections import Counter
from collections.abc import Sequence

from armoury.names import slug
from campaigns.sequence.play import about
from campaigns.sequence.questions import Option, Spread
from campaigns.systems.grimdark_future.mission import Mission
from campaigns.systems.grimdark_future.play import Play, Unit
from campaigns.systems.grimdark_future.schema import Aftermath

_MOST_EVENTS = 20
_MOST_COUNTED = 99
_NONE = "none"


def aftermaths_step(play: Play, mission: Mission) -> None:
    play.begin("Random events", "events")
    seen = Counter[str]()
    for number in range(1, _MOST_EVENTS + 1):
        events = {slug(each.name): each for each in play.figures.aftermaths if _is_possible(each, mission)}
        options = [Option(_NONE, "No"), *(Option(key, each.name, each.text) for key, each in events.items())]
        title = (
            "Did a random event give or take anything?"
            if number == 1
            else f"Anything more, after {number - 1}?"
        )
        hint = play.explain("Only these last beyond the mission.")
        if (chosen := play.choose(f"event {number}", title, hint, options)) == _NONE:
            return
        # The key does not have the event's place in the list, so that entering them in another order draws
        # no new dice.
        seen[chosen] += 1
        _apply(play, mission, f"event {chosen} {seen[chosen]}", events[chosen])


def _candidates(event: Aftermath, mission: Mission) -> list[Unit]:
    if not event.fate:
        return mission.remaining
    return [unit for unit in mission.remaining if unit[0].id in mission.casualties - mission.fates.keys()]


def _is_possible(event: Aftermath, mission: Mission) -> bool:
    return not (event.xp or event.ransom or event.fate) or bool(_candidates(event, mission))


def _apply(play: Play, mission: Mission, key: str, event: Aftermath) -> None:
    units = _candidates(event, mission)
    if event.ransom or event.fate or (event.xp and event.xp_for == "one"):
        units = [_choose_unit(play, key, event, units)]
    if event.pays or event.victory:
        question = f"How many {event.per}?"
        times = play.number(f"{key} count", event.name, question, _MOST_COUNTED, "") if event.per else 1
        amount = play.amount(f"{key} pays", event.name, event.pays) if event.pays else 0
        play.gain(event.name, {play.main.key: amount * times}, event.victory)
    if event.xp:
        amount = play.amount(f"{key} xp", event.name, event.xp)
        is_shared = event.xp_for == "shared"
        shares = _share_out(play, key, event, units, amount) if is_shared else [amount] * len(units)
        for unit, share in zip(units, shares, strict=True):
            if share:
                mission.xp[unit[0].id] += share
                play.say(f"{event.name}: {share} XP for {play.title(unit)}.")
    if event.fate:
        mission.fates[units[0][0].id] = event
    if event.second_chance is not None:
        mission.second_chance = event
    if event.ransom:
        _ransom(play, mission, key, event, units[0], play.amount(f"{key} ransom", event.name, event.ransom))


def _choose_unit(play: Play, key: str, event: Aftermath, units: Sequence[Unit]) -> Unit:
    by_id = {str(unit[0].id): unit for unit in units}
    options = [Option(each, play.title(unit), about(unit[0])) for each, unit in by_id.items()]
    return by_id[
        play.choose(f"{key} unit", f"{event.name}: which unit?", play.explain(event.text, event), options)
    ]


def _share_out(play: Play, key: str, event: Aftermath, units: Sequence[Unit], xp: int) -> list[int]:
    each, spare = divmod(xp, len(units))
    even = [each + (place < spare) for place in range(len(units))]
    if not spare:
        return even
    advice = f"Share out {xp} XP, with {each} or {each + 1} for each unit."
    question = Spread(
        f"{key} shares",
        f"{event.name}: who gets the XP?",
        play.explain(advice, event),
        tuple(
            Option(str(share), play.title(unit), about(unit[0]))
            for unit, share in zip(units, even, strict=True)
        ),
        each + 1,
        lambda shares: "" if sorted(shares) == sorted(even) else advice,
        subjects=tuple(str(unit[0].id) for unit in units),
    )
    return [int(share) for share in play.ask(question)]


def _ransom(play: Play, mission: Mission, key: str, event: Aftermath, unit: Unit, price: int) -> None:
    name, cost = play.title(unit), play.main.amount(price)
    options = [Option("pay", f"Pay {cost}")] if play.purse >= price else []
    hint = play.explain(f"The army has {play.main.amount(play.purse)}.", event)
    with play.following(unit[0].id, price):
        chosen = play.choose(
            f"{key} paid", f"Buy back {name}?", hint, [*options, Option("disband", "Disband it")]
        )
    if chosen == "pay":
        play.gain(f"{event.name}: bought back {name}", {play.main.key: -price})
        return
    mission.lost.add(unit[0].id)
    for model in unit:
        play.remove(model, f"Disbanded ({event.name})", f"is not bought back for {cost}, and is disbanded")
