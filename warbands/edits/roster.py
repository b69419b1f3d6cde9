"""Edits to which models the warband has, and where they stand."""

from collections.abc import Iterator
from itertools import count

from armoury.names import with_article
from warbands.choices import unchoosing
from warbands.document import (
    NO_CAREER,
    Document,
    Model,
)
from warbands.edits.change import Change, EditError
from warbands.edits.lookups import peers_of, stack_with
from warbands.edits.rewriting import replacing, twin_of, updating, with_models
from warbands.edits.titles import name_of, title_of
from warbands.edits.warband import naming_choices
from warbands.rules import Sheet, SheetModel
from warbands.rules.loadout import loadout_of
from warbands.stacks import has_stepped_out


def recruit(sheet: Sheet, entry_key: str) -> Change:
    if entry_key not in sheet.catalogue.entries:
        raise EditError("That entry is not in this list.")
    ids = count(sheet.document.next_id)
    model = Model(id=next(ids), entry=entry_key)
    document = with_recruit(sheet, model, ids)
    return Change(document, f"Recruited {with_article(sheet.catalogue.entries[entry_key].name)}", model.id)


def with_recruit(sheet: Sheet, model: Model, ids: Iterator[int]) -> Document:
    """It goes behind the others of its group, so that the order of the document is that of the roster."""
    groups, traits = sheet.catalogue.edition.ruleset.groups, loadout_of(sheet.catalogue, model.entry).traits
    rank = next((index for index, group in enumerate(groups) if group.models.matches(traits)), len(groups))
    models, place = list(sheet.document.models), len(sheet.all_models)
    while place and groups.index(sheet.group_of(sheet.all_models[place - 1])) > rank:
        place -= 1
    return with_models(sheet.document, [*models[:place], model, *models[place:]], ids)


def remove(sheet: Sheet, model_id: int) -> Change:
    stack = stack_with(sheet, model_id)
    document = unchoosing(sheet, replacing(sheet.document, stack, []))
    return naming_choices(sheet, document, f"Removed {title_of(stack)}")


def duplicate(sheet: Sheet, model_id: int) -> Change:
    stack, ids = stack_with(sheet, model_id), count(sheet.document.next_id)
    earned = sheet.system.earned_copies(stack[0])
    kit = tuple(copy for copy in stack[0].model.kit if copy.id not in earned)
    twin = twin_of(stack[0].model.model_copy(update={"kit": kit}), ids).model_copy(
        update={"notes": "", "fireteam": None, "joined_unit": None, "stack": None}
    )
    models = list(sheet.document.models)
    place = next(index for index, model in enumerate(models) if model.id == stack[-1].id) + 1
    while place < len(models) and has_stepped_out(models[place]):  # they must stay next to their stack
        place += 1
    document = with_models(sheet.document, [*models[:place], twin, *models[place:]], ids)
    return Change(document, f"Duplicated {name_of(stack)}", twin.id)


def bench(sheet: Sheet, model_id: int, *, benched: bool) -> Change:
    """Outside a campaign. The models keep their place in the document, so they come back to it."""
    stack = stack_with(sheet, model_id)
    # An imported list can have a campaign's bench without the campaign.
    career = stack[0].career.model_copy(update={"benched": False})
    document = updating(sheet, stack, benched=benched or None, career=None if career == NO_CAREER else career)
    return Change(document, f"{'Benched' if benched else 'Fielded'} {title_of(stack)}", is_noteworthy=True)


def neighbour_of(sheet: Sheet, stack: list[SheetModel], step: int) -> list[SheetModel]:
    """The stack before or after this one under the same heading. Empty at either end."""
    fellows = peers_of(sheet, stack)
    if not stack[0].model.benched:
        fellows = [other for other in fellows if sheet.group_of(other[0]) is sheet.group_of(stack[0])]
    place = next(index for index, other in enumerate(fellows) if other is stack) + step
    return fellows[place] if 0 <= place < len(fellows) else []


def reorder(sheet: Sheet, model_id: int, step: int) -> Change:
    """Swap a model with its neighbour under the same heading."""
    stack = stack_with(sheet, model_id)
    other = neighbour_of(sheet, stack, step) or stack
    in_order = [each for model in sheet.all_models if (each := sheet.stack_of(model.id))[0] is model]
    stacks = [other if each is stack else stack if each is other else each for each in in_order]
    document = with_models(sheet.document, [member.model for moved in stacks for member in moved])
    return Change(document, f"Moved {title_of(stack)} {'up' if step < 0 else 'down'}", is_noteworthy=True)
