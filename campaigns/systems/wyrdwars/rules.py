"""What WyrdWars decides about a warband."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from armoury.catalogue import Catalogue, Offer
from armoury.names import fold
from armoury.schema.base import Cost
from campaigns.systems.wyrdwars.checks import check_campaign
from campaigns.systems.wyrdwars.hiring import discount_text, discounts_of, open_discount
from campaigns.systems.wyrdwars.levels import (
    check_levels,
    earns_experience,
    experience_of,
    level_ups_due,
    open_gains,
)
from campaigns.systems.wyrdwars.provenance import earliest_game, implied_upgrades, likely_finds
from campaigns.systems.wyrdwars.state import State
from campaigns.systems.wyrdwars.tables import tables_of
from rosters.formats.line_import import unknown
from warbands.campaign_system import CampaignSystem, Duty, Fact, OpenStep, Track
from warbands.document import Model
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import SheetModel, costs
from warbands.rules.sheet import Problem, Sheet

# A record shows its boxes as far as this many Level Ups beyond the Hero's experience.
_LEVELS_SHOWN = 4


class Rules(CampaignSystem):
    state = State
    casualties_name = "Taken out of action"
    bench_hint = (
        "A benched warrior sits the battle out and gains no experience. It still counts towards maximums."
    )
    frees_found_upgrades = True
    open_steps = {
        "quartermaster": OpenStep(
            "Buy, Sell, and Reinforce",
            "Hire, buy, sell and sack. Equipment that you take off a veteran is stored.",
            waiting="Time to buy, sell and reinforce",
            doing="Buying and selling",
            done="Finished buying and selling",
        ),
    }

    def check_list(self, sheet: Sheet) -> Iterator[Problem]:
        return check_levels(sheet)

    def check_campaign(self, sheet: Sheet) -> Iterator[Problem]:
        return check_campaign(sheet)

    def hire_price(self, editor: LedgerEditor, model: SheetModel) -> Cost:
        cost, main = model.entry_cost, self.edition.ruleset.currencies[0].key
        discount = open_discount(editor.sheet) if State.of(editor.document).hire_discount else None
        if discount is None or not discount.models.matches(model.loadout.traits):
            return cost
        return cost | {main: max(0, cost.get(main, 0) - discount.off)}

    def sale_price(self, offer: Offer, cost: Cost) -> Cost:
        figures = tables_of(self.edition).figures
        if figures.not_for_sale.matches(offer.labels):
            return {self.edition.ruleset.currencies[0].key: figures.magic_price}
        return costs.halved(cost)

    def earned_copies(self, model: SheetModel) -> set[int]:
        if not model.loadout.catalogue.in_campaign:
            return set()
        figures, levels = tables_of(self.edition).figures, self.edition.ruleset.levels
        assert levels
        unsold = (levels.gains, figures.promotion.skill_lists, figures.not_for_sale)
        return {
            copy.id
            for copy, piece in model.copies
            if piece.name == figures.promotion.upgrade or any(each.matches(piece.traits) for each in unsold)
        }

    def leaving_verb(self, model: SheetModel) -> str:
        return "Sack"

    def dismiss(self, editor: LedgerEditor, model: SheetModel, body: Model) -> list[str]:
        editor.bury(body, "Sacked")
        return []

    def facts(self, sheet: Sheet) -> list[Fact]:
        state, discount = State.of(sheet.document), open_discount(sheet)
        dice, label = str(state.extra_dice), "Extra Exploration Dice"
        facts = [
            Fact(label, dice, line=f"{label}: {dice}") if state.extra_dice else Fact(label, dice, "detail")
        ]
        if discount is None:
            return [*facts, Fact("Discount", "none", "detail")]
        text = discount_text(self.edition, discount)
        return [*facts, Fact("Discount", text, line=f"Discount: {state.hire_discount} ({text})")]

    def duties(self, sheet: Sheet) -> list[Duty]:
        due = sum(
            level_ups_due(model) for model in sheet.models if level_ups_due(model) and open_gains(model)
        )
        return [Duty("advance", f"Roll {due} Level Up{'s' * (due > 1)}")] if due else []

    def track(self, model: SheetModel) -> Track | None:
        levels = model.loadout.catalogue.edition.ruleset.levels
        if not (levels and earns_experience(model)):
            return None
        xp = experience_of(model)
        last = max([xp, *[step for step in levels.steps if step > xp][:_LEVELS_SHOWN]])
        return Track(xp, tuple((box <= xp, box in levels.steps) for box in range(1, last + 1)))

    def kept_experience(self, model: SheetModel) -> int | None:
        if model.loadout.catalogue.in_campaign:
            return None
        return experience_of(model) if earns_experience(model) or model.career.xp else None

    def read_state(self, fields: Mapping[str, Any]) -> State:
        name = fields.get("hire_discount", "")
        known = {fold(each): each for each in discounts_of(self.edition)}
        if name and fold(name) not in known:
            raise unknown("location with a discount", name, self.edition, list(known.values()))
        return State.model_validate({**fields, "hire_discount": known.get(fold(name), "")})

    def implied_upgrades(self, catalogue: Catalogue, names: Sequence[str], *, promoted: bool) -> list[str]:
        return implied_upgrades(catalogue, names, promoted=promoted)

    def likely_finds(self, sheet: Sheet) -> set[int]:
        return likely_finds(sheet)

    def earliest_game(self, sheet: Sheet) -> int:
        return earliest_game(sheet)
