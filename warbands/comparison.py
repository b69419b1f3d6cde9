"""What differs between two states of one warband, in sentences."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from armoury.names import joined
from warbands.careers import call_names, mark_name, standing_of
from warbands.comparison_details import changed, gained_and_lost, model_details, warband_details
from warbands.rules import Problem, Sheet, SheetModel
from warbands.rules.loadout import Piece
from warbands.rules.options import choice_text
from warbands.stat_blocks import is_learned


@dataclass(frozen=True)
class Difference:
    # "added", "removed" or "changed"
    kind: str
    subject: str
    details: list[str]


@dataclass(frozen=True)
class Comparison:
    old_cost: str
    new_cost: str
    # What matters at the table, which is all that the summary of a game needs.
    differences: list[Difference]
    # The same with the order, the stacks and the records. Only equal warbands have none.
    all_differences: list[Difference]
    new_problems: list[str]
    mended_problems: list[str]


def compare(old: Sheet, new: Sheet, *, with_progress: bool = True) -> Comparison:
    """Progress is what moves on with every game of a campaign: its number, budget and points."""
    old_models, new_models = ({model.id: model for model in sheet.all_models} for sheet in (old, new))
    # The steps after a game number the models as they stood before it.
    names = call_names(old) if old.document.campaign or new.document.campaign else {}
    found = [
        Difference("changed", new.words.warband.capitalize(), list(_warband_changes(old, new, with_progress)))
    ]
    details = [list(warband_details(old, new))]
    for model_id, model in (new_models | old_models).items():
        if model_id not in old_models or model_id not in new_models:
            sheet, kind = (new, "added") if model_id in new_models else (old, "removed")
            kit = [joined(piece.name for piece in model.loadout.bought)] if model.loadout.bought else []
            price = sheet.catalogue.edition.price_text(model.cost)
            found.append(Difference(kind, names.get(model_id, model.name), [*kit, price]))
            details.append([])
        else:
            after = new_models[model_id]
            changes = list(_model_changes(old, model, new, after))
            found.append(Difference("changed", names.get(model_id, after.name), changes))
            details.append(list(model_details(model, after)))
    in_full = [replace(each, details=each.details + more) for each, more in zip(found, details, strict=True)]
    return Comparison(
        old.catalogue.edition.price_text(old.cost),
        new.catalogue.edition.price_text(new.cost),
        _merged(found),
        _merged(in_full),
        _only_in(new, old),
        _only_in(old, new),
    )


def _merged(differences: list[Difference]) -> list[Difference]:
    counts = Counter(
        (found.kind, found.subject, tuple(found.details)) for found in differences if found.details
    )
    return [
        Difference(kind, subject if count == 1 else f"{count} × {subject}, each", list(details))
        for (kind, subject, details), count in counts.items()
    ]


def _warband_changes(old: Sheet, new: Sheet, with_progress: bool) -> Iterator[str]:
    def facts(sheet: Sheet) -> dict[str, str]:
        catalogue, document, standing = sheet.catalogue, sheet.document, standing_of(sheet)
        progress, price = standing if with_progress else None, catalogue.edition.price_text
        return {
            "Name": document.name,
            "List": catalogue.list.name,
            "Rules": catalogue.edition.name,
            "Event": document.event.name if document.event else "",
            "Budget": "" if standing else price(sheet.budget),
            "Options": ", ".join(sorted(choice_text(catalogue, choice) for choice in document.choices)),
            **{fact.label: fact.value for fact in (standing.headings if standing else ())},
            f"Next {sheet.words.game}": str(progress.game) if progress else "",
            **({sheet.system.budget_name: price(sheet.budget)} if progress and sheet.budget else {}),
            "Strongbox": standing.purse if standing else "",
            sheet.words.victory_points: str(progress.points) if progress else "",
        }

    before, after = facts(old), facts(new)
    # A warband in a campaign has more facts than one outside.
    for label in max(before, after, key=len) | before | after:
        yield from changed(label, before.get(label, ""), after.get(label, ""))
    yield from gained_and_lost(_holdings(old), _holdings(new))
    yield from changed("Player", old.document.player_name, new.document.player_name)
    yield from changed("Colour", *(each.document.colour or "the faction’s" for each in (old, new)))
    for field in ("banner", "story", "notes"):
        if getattr(old.document, field) != getattr(new.document, field):
            yield f"{field.capitalize()} changed"


def _holdings(sheet: Sheet) -> list[str]:
    standing = standing_of(sheet)
    discoveries = [f"Discovery: {name}" for name in standing.discoveries] if standing else []
    unread = [f"Unread line: {line}" for line in sheet.document.unread]
    stored = [f"{sheet.words.arsenal.capitalize()}: {each.offer.item.name}" for each in sheet.arsenal]
    return [*unread, *discoveries, *stored]


def _marks(model: SheetModel) -> list[str]:
    rules, career = model.loadout.catalogue.edition.campaign, model.career
    states = ["Promoted"] * career.promoted + ["Benched"] * model.is_benched
    return states + [mark_name(rules, mark) for mark in (*career.skills, *career.injuries) if rules]


def _model_changes(old: Sheet, before: SheetModel, new: Sheet, after: SheetModel) -> Iterator[str]:
    old_price, new_price = old.catalogue.edition.price_text, new.catalogue.edition.price_text
    yield from changed("Name", before.model.name, after.model.name)
    yield from changed(
        after.loadout.catalogue.edition.ruleset.team_name,
        str(before.model.team or ""),
        str(after.model.team or ""),
    )
    yield from changed("Entry", before.entry.name, after.entry.name)
    yield from changed(after.entry.name, old_price(before.entry_cost), new_price(after.entry_cost))
    yield from changed("Experience", *(str(max(each.career.xp, each.entry.xp)) for each in (before, after)))
    yield from changed("Battle Scars", str(before.career.scars), str(after.career.scars))
    yield from gained_and_lost(_marks(before), _marks(after))
    if before.premiums != after.premiums:
        yield from changed("Cost", old_price(before.cost), new_price(after.cost))
    had, has = ({model.copy_id(p): p for p in model.pieces if not p.is_fixed} for model in (before, after))
    for copy_id, piece in (had | has).items():
        if copy_id not in has:
            yield _kit_change("−", piece, old)
        elif copy_id not in had:
            yield _kit_change("+", piece, new)
        else:
            yield from changed(piece.name, old_price(had[copy_id].cost), new_price(piece.cost))
    if before.model.photo != after.model.photo:
        yield "Photo changed"
    if before.model.notes != after.model.notes:
        yield "Notes changed"


def _kit_change(sign: str, piece: Piece, sheet: Sheet) -> str:
    edition = sheet.catalogue.edition
    if is_learned(edition, piece):
        # The name of an advance begins with a sign of its own.
        kind = "" if piece.name[0].isalnum() else f"{piece.offer.category.name}: "
        return f"{sign} {kind}{piece.name}"
    return f"{sign} {piece.name} ({edition.price_text(piece.cost)})"


def _only_in(sheet: Sheet, other: Sheet) -> list[str]:
    known = {problem.identity for problem in other.problems}
    return problem_lines(sheet, [problem for problem in sheet.problems if problem.identity not in known])


def problem_lines(sheet: Sheet, problems: list[Problem]) -> list[str]:
    """Each problem once, with its page and its model's own name, if it has one."""
    lines = []
    for problem in problems:
        stack = sheet.stack_of(problem.model or 0)
        name = next((member.model.name for member in stack if member.id == problem.model), "")
        owner = f"{name}: " if name else ""
        source = sheet.catalogue.edition.short_source(problem.cited)
        lines.append(f"{owner}{problem.message}{f' ({source})' if source else ''}.")
    return list(dict.fromkeys(lines))
