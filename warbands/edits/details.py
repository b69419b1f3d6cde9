"""Edits to a model's own fields, such as its name and notes."""

from armoury.names import with_article
from warbands.document import (
    Career,
)
from warbands.edits.change import Change, EditError
from warbands.edits.lookups import member_with, stack_with
from warbands.edits.rewriting import updating
from warbands.edits.titles import member_names, title_of
from warbands.rules import Sheet, SheetModel


def rename(sheet: Sheet, model_id: int, name: str) -> Change:
    """Name a lone model, or a whole stack."""
    stack = stack_with(sheet, model_id)
    if member_names(stack):
        raise EditError(f"The models of {title_of(stack)} have their own names. Change them in Details.")
    return _naming(sheet, stack, name)


def rename_member(sheet: Sheet, model_id: int, name: str) -> Change:
    return _naming(sheet, [member_with(sheet, model_id)], name)


def _naming(sheet: Sheet, models: list[SheetModel], name: str) -> Change:
    first = models[0]
    summary = f"Named {with_article(first.entry.name)} {name}" if name else f"Took the name off {first.name}"
    return Change(updating(sheet, models, name=name), summary)


def annotate(sheet: Sheet, model_id: int, notes: str) -> Change:
    stack = stack_with(sheet, model_id)
    return Change(updating(sheet, stack, notes=notes), f"Changed the notes on {title_of(stack)}")


def join_fireteam(sheet: Sheet, model_id: int, fireteam: int | None) -> Change:
    stack = stack_with(sheet, model_id)
    summary = f"Put {title_of(stack)} in " + (f"Fireteam {fireteam}" if fireteam else "no Fireteam")
    return Change(updating(sheet, stack, fireteam=fireteam), summary)


def join_unit(sheet: Sheet, model_id: int, unit: int | None) -> Change:
    stack, rules = stack_with(sheet, model_id), sheet.catalogue.edition.ruleset.units
    if rules is None:
        raise EditError("In these rules, models do not join into units.")
    summary = f"Put {title_of(stack)} in " + (f"{rules.name} {unit}" if unit else f"no {rules.name}")
    return Change(updating(sheet, stack, joined_unit=unit), summary)


def set_experience(sheet: Sheet, model_id: int, xp: int) -> Change:
    stack = stack_with(sheet, model_id)
    if sheet.catalogue.edition.ruleset.levels is None or sheet.catalogue.in_campaign:
        raise EditError("In these rules, experience comes from a campaign.")
    career = Career(xp=xp) if xp > stack[0].entry.xp else None
    return Change(updating(sheet, stack, career=career), f"Set the experience of {title_of(stack)} to {xp}")
