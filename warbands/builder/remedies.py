"""A problem as the builder shows it, with the one tap that mends it where there is one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from armoury.names import with_article
from armoury.schema.constraints import CountModels
from warbands import edits
from warbands.builder import labels
from warbands.builder.picker import all_offers
from warbands.builder.trials import try_out
from warbands.edits import Change, EditError
from warbands.edits.titles import counted, title_of
from warbands.quartermaster.edits import bench
from warbands.rules import Problem, Sheet, SheetModel
from warbands.rules.loadout import loadout_of
from warbands.rules.options import values_of

# With more ways to mend a problem than this, the picker or Options is the better place to choose.
_MOST_REMEDIES = 7
_CHEAPEST_PURCHASES = 3
# Each remedy is tried on the whole warband, so a page has them for only this many stacks and the open one.
MOST_STACKS_WITH_REMEDIES = 15
# Every purchase would try them all again, though the player is busy with one model.
MOST_STACKS_BESIDE_A_MODEL = 3


class Candidate(NamedTuple):
    label: str
    command: str
    change: Change
    # The label of a purchase for a whole stack ends with its total price.
    is_for_stack: bool = False


@dataclass(frozen=True)
class Remedy:
    label: str
    command: str


@dataclass(frozen=True)
class Notice:
    text: str
    source: str
    remedies: tuple[Remedy, ...]
    is_advice: bool
    # The panel where the player mends it, where one tap cannot.
    view: str
    # It is about a line that was not read, and breaks no rule.
    is_unread: bool = False
    view_label: str = ""


def notice(sheet: Sheet, problem: Problem, stack: list[SheetModel] | None = None) -> Notice:
    """With a `stack`, only remedies that change those models."""
    source = sheet.catalogue.edition.short_source(problem.cited)
    if problem.code == "unread":
        return Notice(problem.message, source, _for_unread(sheet, problem.subject), False, "", is_unread=True)
    try:
        working = _working(sheet, problem, _candidates(sheet, problem, stack))
        remedies = tuple(islice(working, _MOST_REMEDIES + 1))
    except EditError:  # the warband or the model is full
        remedies = ()
    if len(remedies) > _MOST_REMEDIES:
        remedies = remedies[:_CHEAPEST_PURCHASES] if problem.code == "requires" else ()
    view, label = ("", "") if remedies else _view_for(sheet, problem)
    return Notice(problem.message, source, remedies, problem.advice, view, view_label=label)


def bare_notice(sheet: Sheet, problem: Problem) -> Notice:
    """Without remedies, which the player finds by opening the model."""
    source = sheet.catalogue.edition.short_source(problem.cited)
    view, label = _view_for(sheet, problem)
    return Notice(problem.message, source, (), problem.advice, view, view_label=label)


def _for_unread(sheet: Sheet, key: str) -> tuple[Remedy, ...]:
    """A player who has added by hand what the line held has no more use for it."""
    discard = Remedy("Discard it", f"discard-line {key}")
    try:
        edits.keep_as_note(sheet, key)
    except EditError:  # the notes are full
        return (discard,)
    return Remedy("Only a note", f"note-line {key}"), discard


def _view_for(sheet: Sheet, problem: Problem) -> tuple[str, str]:
    """A panel, and the label of a link to it."""
    if problem.of_force:
        return "force", f"Pick the {sheet.words.force}"
    if any(stored.copy.id in problem.culprits for stored in sheet.arsenal):
        return "arsenal", f"Open the {sheet.words.arsenal}"
    return ("settings", "Choose in Options") if problem.code in ("option", "event-rules") else ("", "")


def notices_of(sheet: Sheet, problems: list[Problem], stack: list[SheetModel]) -> tuple[Notice, ...]:
    """A remedy for several of a model's problems stands once, under the last of them."""
    found = [notice(sheet, problem, stack) for problem in problems]
    if len(found) < 2:
        return tuple(found)
    last = {remedy: each for each in found for remedy in each.remedies}
    return tuple(
        replace(each, remedies=tuple(remedy for remedy in each.remedies if last[remedy] is each))
        for each in found
    )


def _working(sheet: Sheet, problem: Problem, candidates: Iterator[Candidate]) -> Iterator[Remedy]:
    seen = set()
    for label, command, change, is_for_stack in candidates:
        if label in seen:
            continue
        seen.add(label)
        trial = try_out(sheet, change)
        is_better = trial.after.excesses.get(problem.identity, 0) < problem.excess
        if is_better and all(found.unfinished or found.code == "over-budget" for found in trial.breaks):
            total = f" for {sheet.catalogue.edition.short_price(trial.price)}" if is_for_stack else ""
            yield Remedy(label + total, command)


def _candidates(sheet: Sheet, problem: Problem, stack: list[SheetModel] | None) -> Iterator[Candidate]:
    if problem.advice or problem.of_force or problem.code == "over-budget":
        return
    is_banned_veteran = (
        problem.code == "event-ban" and sheet.document.campaign and problem.model in problem.culprits
    )
    if problem.model and (problem.code == "must-rest" or is_banned_veteran):
        yield Candidate("Bench it", f"bench {problem.model}", bench(sheet, problem.model, benched=True))
    catalogue, bearer = sheet.catalogue, sheet.stack_of(problem.model or 0)
    if problem.code == "option" and problem.unfinished:
        for value, name in values_of(catalogue, catalogue.options[problem.subject]).items():
            yield Candidate(
                name, f"choose {problem.subject} {value}", edits.choose(sheet, problem.subject, value)
            )
    elif problem.unfinished and not bearer:
        for key, entry in catalogue.entries.items():
            if _asks_for(sheet, problem, key):
                yield Candidate(
                    f"Recruit {with_article(entry.name)}", f"recruit {key}", edits.recruit(sheet, key)
                )
        if sheet.models:
            yield from _purchases(sheet, problem, sheet.models[0], f" for {sheet.models[0].name}")
    elif problem.code == "requires":
        yield from _purchases(sheet, problem, bearer[0])
    for choice in sheet.document.choices:
        if problem.code == "not-in-list" and problem.subject == choice.value and not bearer:
            yield Candidate("Clear it", f"choose {choice.option}", edits.choose(sheet, choice.option))
    yield from _removals(sheet, problem, stack)


def _asks_for(sheet: Sheet, problem: Problem, entry_key: str) -> bool:
    """Whether a model of this entry counts towards what the warband has too few of."""
    if isinstance(problem.cited, CountModels):
        return problem.cited.count.matches(loadout_of(sheet.catalogue, entry_key).traits)
    return problem.subject == entry_key


def _purchases(sheet: Sheet, problem: Problem, model: SheetModel, whom: str = "") -> Iterator[Candidate]:
    wanted = getattr(problem.cited, "requires", None) or getattr(problem.cited, "count_kit", None)
    currencies = sheet.catalogue.edition.ruleset.currencies[::-1]
    offers, size = all_offers(model) if wanted else [], len(sheet.stack_of(model.id))
    for offer in sorted(offers, key=lambda offer: [offer.line.cost.get(c.key, 0) for c in currencies]):
        if wanted and wanted.matches(offer.labels, offer.line.cost) and not offer.lender:
            yield Candidate(
                f"Buy {counted(offer.item.name, size)}{whom}",
                f"buy {model.id} {offer.key}",
                edits.buy(sheet, model.id, offer.key),
                is_for_stack=size > 1 and problem.model is not None,
            )


def _removals(sheet: Sheet, problem: Problem, stack: list[SheetModel] | None) -> Iterator[Candidate]:
    is_misfit = problem.code in ("not-in-list", "retired") and not problem.culprits
    for model in stack or sheet.models:
        whole = sheet.stack_of(model.id)
        whose = "" if stack or problem.model else f" from {title_of(whole)}"
        for piece in model.loadout.bought:
            if (copy := model.copy_id(piece) or 0) in problem.culprits:
                fate = labels.fate_of(sheet, whole, piece.position or 0)
                yield Candidate(
                    f"{fate or 'Remove'} {counted(piece.name, len(whole))}{whose}",
                    f"drop {model.id} {piece.offer.key}",
                    edits.drop(sheet, model.id, copy),
                )
        if (model.id in problem.culprits and problem.code not in ("fireteam", "joining")) or (
            is_misfit and model.id == problem.model
        ):
            verb = labels.leaving_verb(sheet, whole[-1])
            if len(whole) == 1:
                yield Candidate(f"{verb} {model.name}", f"remove {model.id}", edits.remove(sheet, model.id))
            elif is_misfit:
                yield Candidate(
                    f"{verb} {title_of(whole)}", f"remove {model.id}", edits.remove(sheet, model.id)
                )
            else:
                yield Candidate(
                    f"{verb} one {model.name}", f"shrink {model.id}", edits.shrink(sheet, model.id)
                )
