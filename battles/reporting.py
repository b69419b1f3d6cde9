"""A finished game as the first step of a campaign's sequence."""

from armoury.campaign_rules import CampaignRules
from armoury.schema.campaign import Outcome
from battles.advice.score import final_points
from battles.game import BY_OPPONENT, FIRST_DOER, Game
from warbands.document import MAX_NAME, MAX_SCORE, DoneDeed, Events, Opponent, Result
from warbands.quartermaster.ledger_editor import today
from warbands.rules import Sheet


def result_of(game: Game, slug: str, outcome: Outcome, points: int, seats: list[Opponent]) -> Result:
    """`slug` is the tracked game's. `seats` are the warbands of the league that can still be played."""
    setup = game.setup
    opponent = next((each for each in seats if each.seat == setup.their_seat), Opponent(name=setup.opponent))
    return Result(
        opponents=(opponent,),
        scenario=setup.scenario.name[:MAX_NAME] if setup.scenario else "",
        outcome=outcome,
        points=points,
        score=score_of(game),
        day=today(),
        battle=slug,
    )


def score_of(game: Game) -> tuple[int, ...] | None:
    """None if nobody kept the score."""
    score = tuple(min(max(final_points(game, side), 0), MAX_SCORE) for side in game.sides)
    return score if any(score) else None


def events_of(game: Game, outcome: Outcome, rules: CampaignRules, sheet: Sheet) -> Events:
    """`sheet` is the warband as it is now, which may have lost what the game began with."""
    models = sheet.document.models
    present = {model.id for model in models} | {copy.id for model in models for copy in model.kit}
    units, scenario = game.sides[0].units, game.setup.scenario
    deeds = []
    for number, deed in enumerate(game.deeds):
        if (doer := game.values[f"deed-{number}"]) and doer != BY_OPPONENT:
            unit = units[doer - FIRST_DOER] if doer >= FIRST_DOER else None
            is_model = unit and not unit.companion and unit.id in present
            deeds.append(DoneDeed(name=deed.name, model=unit.id if unit and is_model else None))
    # The sequence adds the deeds for winning of the scenarios that it knows.
    if scenario and outcome == "won" and scenario.name not in rules.scenarios_by_name:
        deeds += [DoneDeed(name=deed.name) for deed in scenario.deeds if deed.for_winning]
    used = [
        copy
        for unit in units
        for copy, piece in unit.consumables
        if game.of(unit, f"used-{copy}") or rules.figures.always_consumed.matches(piece.traits)
        if rules.figures.consumable.matches(piece.traits)
    ]
    return Events(
        force=tuple(unit.id for unit in units if not unit.companion and unit.id in present),
        out_of_action=tuple(unit.id for unit in units if game.of(unit, "out") and unit.id in present),
        deeds=tuple(deeds),
        used_up=tuple(copy for copy in used if copy in present),
    )
