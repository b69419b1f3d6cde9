"""The first step: what the game itself earned and cost."""

from collections.abc import Iterator, Sequence

from armoury.names import joined, slug
from armoury.schema.battle import Deed
from armoury.schema.perks import Income, StrikesOff
from campaigns.sequence.play import Play
from warbands.document import DoneDeed, Events, OwnedItem, Result
from warbands.quartermaster.edits import close_open_step
from warbands.rules import Sheet, SheetModel
from warbands.rules.perks import Held, held, perks_of

_MOST_COUNTED = 99


def deeds_of(sheet: Sheet, scenario_name: str) -> list[Deed]:
    """The scenario's Glorious Deeds, and any that the warband brings to every game."""
    rules = sheet.catalogue.edition.campaign
    scenario = rules.scenarios_by_name.get(scenario_name) if rules else None
    return [*(scenario.deeds if scenario else ()), *own_deeds(sheet)]


def own_deeds(sheet: Sheet) -> list[Deed]:
    return [Deed(name=name) for name in dict.fromkeys(perk.deed for perk in perks_of(sheet)) if name]


def stray_deeds(sheet: Sheet, result: Result, events: Events) -> list[DoneDeed]:
    """Those of another scenario. They earn nothing, and are kept in case the scenario is changed back."""
    rules = sheet.catalogue.edition.campaign
    if rules is None or result.scenario not in rules.scenarios_by_name:
        return []
    others = {deed.name for scenario in rules.scenarios_by_name.values() for deed in scenario.deeds}
    others -= {deed.name for deed in deeds_of(sheet, result.scenario)}
    return [done for done in events.deeds if done.name in others]


def done_deeds(sheet: Sheet, result: Result, events: Events) -> list[tuple[Deed, DoneDeed]]:
    known = {deed.name: deed for deed in deeds_of(sheet, result.scenario)}
    stray = stray_deeds(sheet, result, events)
    done = [
        (known.get(each.name) or Deed(name=each.name), each) for each in events.deeds if each not in stray
    ]
    done = [(deed, each) for deed, each in done if not deed.for_winning]
    for_winning = [deed for deed in known.values() if deed.for_winning and result.outcome == "won"]
    return done + [(deed, DoneDeed(name=deed.name)) for deed in for_winning]


def ways_off_the_roster(sheet: Sheet, force: Sequence[SheetModel]) -> Iterator[tuple[SheetModel, StrikesOff]]:
    ids = {model.id for model in force}
    effects = [each.effect for each in held(sheet, StrikesOff) if not each.model or each.model.id in ids]
    for model in force:
        if way := next((e for e in effects if e.strikes_off.matches(model.loadout.traits)), None):
            yield model, way


def end_game(play: Play, events: Events, deeds: list[tuple[Deed, DoneDeed]]) -> None:
    play.begin("Result", "deeds")
    _advance_to_next_game(play)
    if glory := sum(deed.glory for deed, _ in deeds):
        play.gain(f"Glorious Deeds ({joined(deed.name for deed, _ in deeds)})", {play.figures.renown: glory})
    for each in held(play.sheet, Income):
        _income(play, each, events)
    for model in play.sheet.models:
        if used := [(copy, piece) for copy, piece in model.copies if copy.id in events.used_up]:
            play.discard(copy.id for copy, _ in used)
            play.say(f"{play.name(model)} used up {joined(piece.name for _, piece in used)}.")
    force = [model for model in play.sheet.models if model.id in play.fielded]
    for model, way in list(ways_off_the_roster(play.sheet, force)):
        if model.id in events.struck_off:
            play.remove(model, way.rule, f"is struck off ({way.rule})", keeps_kit=way.keeps_kit)


def _advance_to_next_game(play: Play) -> None:
    """What was bought has now been through a game, and who had to sit it out has done so."""
    close_open_step(play)
    final = {"paid": None, "from_arsenal": None, "unsold": None}

    def used(copies: tuple[OwnedItem, ...]) -> tuple[OwnedItem, ...]:
        return tuple(
            copy.model_copy(update={"receipt": copy.receipt.model_copy(update=final)})
            if copy.receipt
            else copy
            for copy in copies
        )

    campaign, document = play.campaign, play.document
    recorded = {choice.option: choice for choice in (*play.sheet.raised_limits, *campaign.raised_limits)}
    play.update_campaign(
        game=campaign.game + 1,
        unfinished=None,
        raised_limits=tuple(recorded.values()),
        ledger=tuple(
            line.model_copy(update={"subject": None}) if line.subject else line for line in campaign.ledger
        ),
    )
    models = tuple(
        model.model_copy(update={"paid": None, "kit": used(model.kit)}) for model in document.models
    )
    play.update(models=models, arsenal=used(document.arsenal))
    for model in play.sheet.models:
        if (misses := model.career.misses) and model.id not in play.fielded:
            play.update_career(model.id, misses=misses - 1, benched=misses > 1)
            news = f"has more {play.sheet.words.game}s to miss" if misses > 1 else "is fit to fight again"
            play.say(f"{play.name(model)} {news}.")
        if play.heal(model, lambda perk: perk.misses_game):
            play.update_career(model.id, benched=False)
            play.say(f"{play.name(model)} is fit to fight again.")


def _income(play: Play, source: Held[Income], events: Events) -> None:
    effect, model = source.effect, source.model
    if effect.needs != "nothing" and (model is None or model.id not in play.fielded):
        return
    if effect.needs == "standing" and model and model.id in (*events.out_of_action, *events.struck_off):
        return
    title = f"{effect.rule} ({play.name(model)})" if model else effect.rule
    key = f"income {slug(effect.rule)} {source.copy or (model.id if model else 0)}"
    times = (
        play.number(f"{key} count", title, f"How many {effect.per}?", _MOST_COUNTED, "") if effect.per else 1
    )
    amounts = {
        currency: play.amount(f"{key} {currency}", title, amount)
        for currency, amount in effect.income.items()
    }
    if times:
        play.gain(title, {currency: amount * times for currency, amount in amounts.items()})
