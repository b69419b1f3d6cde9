"""Finding the campaign effects that a warband has, and who or what brings each."""

from dataclasses import dataclass
from typing import Generic

from armoury.schema.base import EVERYTHING
from armoury.schema.perks import Binds, Perk
from warbands.rules.loadout import EffectT, Loadout, Piece
from warbands.rules.sheet import Sheet, SheetModel


@dataclass(frozen=True)
class Held(Generic[EffectT]):
    effect: EffectT
    # Neither, if it comes from a rule of the list. Only a copy, if that lies in the Arsenal.
    model: SheetModel | None = None
    copy: int | None = None


def held(sheet: Sheet, kind: type[EffectT]) -> list[Held[EffectT]]:
    """One for each rule, model and copy that has such an effect."""
    found: list[Held[EffectT]] = [
        Held(effect)
        for rule in sheet.catalogue.rules
        for effect in rule.effects
        if type(effect) is kind and sheet.has(rule.models or EVERYTHING, effect.models)
    ]
    for model in sheet.models:
        own = [
            e for e in model.loadout.own_effects if type(e) is kind and e.models.matches(model.loadout.traits)
        ]
        if own:
            copies = {
                id(e): model.copy_id(piece) for piece in model.pieces for e in piece.offer.item.every_effect
            }
            found += [Held(effect, model, copies.get(id(effect))) for effect in own]
    for stored in sheet.arsenal:
        found += [Held(e, None, stored.copy.id) for e in stored.offer.item.every_effect if type(e) is kind]
    return found


def perks_of(sheet: Sheet) -> list[Perk]:
    return [each.effect for each in held(sheet, Perk)]


def is_elite(model: SheetModel) -> bool:
    campaign = model.loadout.catalogue.edition.campaign
    return campaign is not None and campaign.figures.elite in model.loadout.traits


def binding(loadout: Loadout, piece: Piece) -> Binds | None:
    """The strictest rule that ties a piece to its bearer."""
    ties = [tie for tie in loadout.effects_of(Binds) if tie.binds.matches(piece.traits, piece.cost)]
    return min(ties, key=lambda tie: (tie.can_be_sold, tie.can_be_lost, tie.outlasts_bearer), default=None)


def companions(model: SheetModel) -> list[tuple[Piece, Perk]]:
    """The pieces of kit that take the field as models."""
    if not any(perk.companion for perk in model.loadout.effects_of(Perk)):
        return []
    return [
        (piece, effect)
        for piece in model.pieces
        for effect in piece.offer.item.every_effect
        if type(effect) is Perk and effect.companion
    ]


def force_size(sheet: Sheet) -> int:
    """The models that take the field, as a limit on the Force counts them."""
    counted = [
        m for m in sheet.force if not any(p.outside_field_strength for p in m.loadout.effects_of(Perk))
    ]
    return sum(model.entry.is_model + len(companions(model)) for model in counted)
