"""What the battle itself earned: Victory Points, the scenario's rewards, and each warrior's kills."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from armoury.names import joined
from armoury.schema.base import Cited
from campaigns.sequence.play import about
from campaigns.sequence.questions import MOST_DICE, Option, Spread, Values
from campaigns.systems.wyrdwars import wording
from campaigns.systems.wyrdwars.magic_items import find_magic_items, keep_artefact
from campaigns.systems.wyrdwars.outcomes import resolve
from campaigns.systems.wyrdwars.play import Play
from campaigns.systems.wyrdwars.schema import Feat
from warbands.document import MAX_XP, Events, Result
from warbands.rules import SheetModel

# For a scenario that the tables do not have.
_ANY_DICE = Feat(key="dice", name="Exploration Dice that the scenario gave", dice=1, most=MOST_DICE)


@dataclass(frozen=True)
class Counts(Spread):
    """A number for each row, where the numbers are counted and not shared out."""

    unreadable = "Give a whole number on each line."

    def wording(self, values: Values) -> str:
        counts = zip(self.options, self.tidy(values), strict=True)
        return ", ".join(f"{row.label}: {number}" for row, number in counts if number != "0") or "None"


def settle_used_kit(play: Play, events: Events) -> None:
    """The shared first step has discarded what was used up. A skill may give one such item back."""
    knacks = play.figures.knacks
    for model in filter(play.is_alive, play.before.models):
        used = {str(copy.id): (copy, piece) for copy, piece in model.copies if copy.id in events.used_up}
        if used and play.has(model, knacks.saves_item):
            options = [Option(value, piece.name) for value, (_, piece) in used.items()]
            title = f"Which item did {play.name(model)} pick for {knacks.saves_item}?"
            hint = "The one that it picked on deploying is not spent."
            saved = play.choose(f"saved {model.id}", title, hint, [*options, Option("0", "None of these")])
            if saved in used:
                copy, piece = used[saved]
                receipt = copy.receipt and copy.receipt.model_copy(
                    update={"paid": None, "from_arsenal": None}
                )
                kit = (*play.model(model.id).model.kit, copy.model_copy(update={"receipt": receipt}))
                play.single_out(model.id, kit=tuple(sorted(kit, key=lambda each: each.id)))
                play.say(f"{play.name(model)} keeps {piece.name} ({knacks.saves_item}).")
        if model.id in play.casualties:
            play.lose_kit(model, knacks.lost_when_out)


def count_kills(play: Play, result: Result) -> dict[int, int]:
    """By model id, a Hero's experience from the battle, or a henchman's rolls for promotion."""
    models = [model for model in play.sheet.models if model.id in play.fielded]
    models.sort(key=lambda model: not play.is_hero(model))
    if not models:
        return {}

    def row(model: SheetModel) -> Option:
        counted = "XP earned" if play.is_hero(model) else "Enemy Heroes only"
        return Option("0", play.name(model), " · ".join(filter(None, [counted, about(model)])))

    spoils = play.rules.spoils_of(result.scenario)
    hint = [
        "A Hero earns 1 XP for each enemy that it took out. For a henchman, count only enemy Heroes.",
        spoils.bonus_xp if spoils else "",
        "Add any XP from a Random Happening, but not the XP for surviving.",
    ]
    question = Counts(
        "kills",
        "Who took enemies out of action?",
        " ".join(filter(None, hint)),
        tuple(map(row, models)),
        MAX_XP,
        lambda counts: f"Give no more than {MAX_XP} on a line." if max(counts) > MAX_XP else "",
        subjects=tuple(str(model.id) for model in models),
    )
    return {model.id: int(count) for model, count in zip(models, play.ask(question), strict=True)}


def collect_spoils(play: Play, result: Result) -> int:
    """Take the scenario's rewards, and return how many Exploration Dice the warband has."""
    figures, spoils, won = play.figures, play.rules.spoils_of(result.scenario), result.outcome == "won"
    feats = [*(spoils.feats if spoils else [_ANY_DICE]), *figures.happenings]
    feats = [feat for feat in feats if won or not feat.needs_win]
    counts = _count_feats(play, result, feats, Cited(book=figures.book, page=spoils.page) if spoils else None)
    sources = []
    if spoils:
        standing = play.standings.against_opponents
        sources = [
            ("winning", spoils.dice_for_winning * won),
            ("the fewest Victory Points", figures.dice_if_behind * (standing < 0)),
            ("the most Victory Points", figures.dice_if_ahead * (standing > 0)),
        ]
    sources.append(("what happened in the battle", sum(feat.dice * count for feat, count in counts)))
    sources.append(("the last exploration", play.state.extra_dice))
    play.update_state(extra_dice=0)
    for feat, count in counts:
        _reward(play, result, feat, count)
    total = min(max(0, sum(dice for _, dice in sources)), MOST_DICE)
    reasons = joined(f"{dice:+d} for {source}".replace("-", "−") for source, dice in sources if dice)
    play.say(f"The warband has {wording.dice(total)}{f': {reasons}' if reasons else ''}.")
    return total


def _count_feats(
    play: Play, result: Result, feats: list[Feat], cited: Cited | None
) -> list[tuple[Feat, int]]:
    def row(feat: Feat) -> Option:
        notes = [
            f"{feat.side} only" if feat.side else "",
            "1 for yes" if feat.most == 1 else "",
            f"+{wording.dice(feat.dice)}{' each' * (feat.most > 1)}" if feat.dice else "",
        ]
        return Option("0", feat.name, " · ".join(filter(None, notes)))

    question = Counts(
        "feats",
        f"What did the warband achieve{f' in {result.scenario}' if result.scenario else ''}?",
        play.explain("Leave 0 on the lines that do not apply.", cited),
        tuple(map(row, feats)),
        max(feat.most for feat in feats),
        partial(_objection, feats),
        subjects=tuple(feat.key for feat in feats),
    )
    with play.following(result.scenario):
        counts = zip(feats, map(int, play.ask(question)), strict=True)
    return [(feat, count) for feat, count in counts if count]


def _objection(feats: Sequence[Feat], counts: list[int]) -> str:
    for feat, count in zip(feats, counts, strict=True):
        if count > feat.most:
            return f"“{feat.name}” can be {feat.most} at most."
    done = [feat for feat, count in zip(feats, counts, strict=True) if count]
    if len(sides := sorted({feat.side for feat in done if feat.side})) > 1:
        return f"Fill in the lines for {joined(sides, 'or')}, not both."
    for feat in done:
        if other := next((each for each in done if each.key == feat.excludes), None):
            return f"“{feat.name}” and “{other.name}” cannot both be true."
    return ""


def _reward(play: Play, result: Result, feat: Feat, count: int) -> None:
    play.say(f"{feat.name}{f': {count}' if feat.most > 1 else ''}.")
    if feat.purse:
        play.gain_gold(feat.name, feat.purse * count)
    if feat.keeps_artefact:
        keep_artefact(play, result.scenario)
    if feat.winner_finds_at is not None and count >= feat.winner_finds_at and result.outcome == "won":
        find_magic_items(play, feat.key, result.scenario, 1)
    for number in range(count):
        if feat.each:
            resolve(play, f"{feat.key} {number}", feat.name, feat.each)
