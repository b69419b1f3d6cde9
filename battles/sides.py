"""The two sides of a game, and what is tracked for each model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from armoury.schema.combat import Morale
from battles.turns import Counters
from warbands.careers import call_names
from warbands.combat.fighters import Fighter, Source, fighter_of, figures_of, number_in
from warbands.rules import Sheet, SheetModel
from warbands.rules.loadout import Piece
from warbands.rules.perks import companions
from warbands.stat_blocks import StatBlock, stat_block_of

US, THEM = "us", "them"


@dataclass(frozen=True, eq=False)
class Unit:
    """A model, or a companion that a model's kit puts on the table."""

    side: str
    # Of the model, or of the companion's copy.
    id: int
    name: str
    model: SheetModel
    companion: Piece | None = None

    @cached_property
    def key(self) -> str:
        return f"{self.side}-{self.id}"

    @property
    def fighter(self) -> Fighter:
        return fighter_of(self.model.loadout)

    @cached_property
    def block(self) -> StatBlock:
        return stat_block_of(self.fighter.edition, [self.model])

    @property
    def is_model(self) -> bool:
        return bool(self.companion) or self.model.entry.is_model

    @cached_property
    def survival(self) -> str:
        """The name of the rule that saves it once, if any."""
        sources = () if self.companion else self.fighter.sources
        return next((s.name for s in sources for c in s.holder.combat or () if c.survives == "once"), "")

    @cached_property
    def consumables(self) -> list[tuple[int, Piece]]:
        """Each with the id of its copy."""
        edition = self.fighter.edition
        return [
            (copy.id, piece)
            for copy, piece in ([] if self.companion else self.model.copies)
            if not piece.traits.isdisjoint(figures_of(edition).consumables)
            or (edition.campaign and edition.campaign.figures.consumable.matches(piece.traits))
        ]

    def starting_markers(self, keyword: str) -> int:
        edition, printed = self.fighter.edition, () if self.companion else self.model.loadout.keywords
        found = [each for each in printed if (known := edition.keyword(each)) and known.name == keyword]
        return sum(number_in(edition.value_of(each)) or 0 for each in found)


@dataclass(frozen=True, eq=False)
class Side:
    key: str
    name: str
    # None for an opponent that is only a name.
    sheet: Sheet | None

    @cached_property
    def units(self) -> list[Unit]:
        if self.sheet is None:
            return []
        names, units = call_names(self.sheet), []
        for model in self.sheet.force:
            units.append(Unit(self.key, model.id, names[model.id], model))
            units += [
                Unit(self.key, copy_id, f"{piece.name} of {names[model.id]}", model, piece)
                for piece, _ in companions(model)
                if (copy_id := model.copy_id(piece))
            ]
        return units

    @property
    def models(self) -> list[Unit]:
        return [unit for unit in self.units if unit.is_model]

    def count(self, counters: Counters, kinds: Sequence[str], among: Sequence[Unit] | None = None) -> int:
        """How many of its models are marked in any of these ways, such as "down" or "out"."""
        if self.sheet is None:
            return sum(counters[f"{self.key}.{kind}"] for kind in kinds)
        units = self.models if among is None else among
        return sum(any(counters[f"{unit.key}.{kind}"] for kind in kinds) for unit in units)

    @property
    def factions(self) -> frozenset[str]:
        own = self.sheet.catalogue.list if self.sheet else None
        return frozenset([own.faction, own.name, own.kin] if own else [])

    @cached_property
    def morale_rules(self) -> list[tuple[Unit, Source, Morale]]:
        return [
            (unit, source, source.holder.morale)
            for unit in self.units
            for source in ([] if unit.companion else unit.fighter.every_source)
            if source.holder.morale
        ]

    def counts_for_morale(self, unit: Unit) -> bool:
        for bearer, source, rule in self.morale_rules:
            if rule.leaves_out is None or bearer.model is not unit.model:
                continue
            # A companion's own rule is about the companion, and any other about the model that has it.
            own = [piece.name for piece, _ in companions(unit.model)]
            subject = source.piece.name if source.piece and source.piece.name in own else None
            is_subject = subject == (unit.companion and unit.companion.name)
            if is_subject and rule.leaves_out.matches(unit.model.loadout.traits):
                return False
        return unit.is_model
