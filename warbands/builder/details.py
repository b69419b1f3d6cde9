"""The Details tab of a model's panel."""

from dataclasses import dataclass
from typing import Any

from warbands.builder import labels
from warbands.edits.members import stack_to_join
from warbands.edits.roster import neighbour_of
from warbands.edits.titles import title_of
from warbands.rules import Sheet, SheetModel, costs, fireteams
from warbands.rules.loadout import Piece
from warbands.stat_blocks import reminder_of, stat_block_of


@dataclass(frozen=True)
class KitRow:
    copy_id: int
    piece: Piece
    price: str
    # Empty if it cannot be sold.
    sale: str
    drop_scope: str
    warning: str


def details_of(sheet: Sheet, stack: list[SheetModel]) -> dict[str, Any]:
    model, edition = stack[0], sheet.catalogue.edition
    members = fireteams.teams_of(sheet)
    teams = sorted({*range(1, fireteams.allowance(sheet) + 1), *members})
    others = [other for other in (*sheet.stacks, *sheet.bench_stacks) if other is not stack]
    joins = stack_to_join(sheet, stack)
    return {
        "members": stack,
        "details": stat_block_of(edition, stack),
        "bought": [_kit_row(sheet, stack, place) for place in range(len(model.bought))],
        "list_price": edition.price_text(costs.total(piece.cost for piece in model.loadout.bought)),
        "entry_price_text": edition.price_text(model.entry_cost),
        "premiums": [(each.label, edition.price_text(each.cost)) for each in model.premiums],
        "building_rules": [reminder_of(edition, rule) for rule in model.loadout.abilities if rule.building],
        "fireteams": [
            (number, ", ".join(member.name for member in members.get(number, ()))) for number in teams
        ],
        "experience": "" if (xp := sheet.system.kept_experience(model)) is None else str(xp),
        "takers": [
            (other[0].id, labels.taker(stack, other) + " (benched)" * other[0].is_benched) for other in others
        ],
        "kit_can_move": not sheet.is_campaigning or sheet.system.has_arsenal,
        "has_stacks": any(len(each) > 1 for each in (stack, *others)),
        "joins": title_of(joins) if joins else "",
        "is_first": not neighbour_of(sheet, stack, -1),
        "is_last": not neighbour_of(sheet, stack, 1),
    }


def _kit_row(sheet: Sheet, stack: list[SheetModel], place: int) -> KitRow:
    edition, (copy, piece) = sheet.catalogue.edition, stack[0].copies[place]
    total = costs.total(member.bought[place].cost for member in stack)
    return KitRow(
        copy_id=copy.id,
        piece=piece,
        price=edition.price_text(piece.cost),
        sale=labels.carried_sale(sheet, stack, place) if sheet.document.campaign else "",
        drop_scope=labels.for_all(edition, len(stack), "from", total),
        warning=labels.removal_warning(sheet, stack, place),
    )
