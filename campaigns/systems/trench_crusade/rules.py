"""What Trench Crusade's campaign decides about a warband."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from armoury.catalogue import Offer
from armoury.edition import by_any_name
from armoury.names import fold, joined
from armoury.schema.base import Cost, Named
from campaigns.systems.trench_crusade.career_checks import check_careers
from campaigns.systems.trench_crusade.checks import check_campaign, patrons_open_to
from campaigns.systems.trench_crusade.duties import open_duties
from campaigns.systems.trench_crusade.limits import unfit_at, xp_cap
from campaigns.systems.trench_crusade.provenance import likely_finds
from campaigns.systems.trench_crusade.schema import Threshold
from campaigns.systems.trench_crusade.skill_sources import careers_with_recorded_grants
from campaigns.systems.trench_crusade.state import State, was_reinforced
from campaigns.systems.trench_crusade.tables import tables_of
from rosters.formats.line_import import unknown
from warbands.campaign_system import CampaignSystem, Duty, Fact, OpenStep, Track
from warbands.document import Career, Model
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.quartermaster.settling import sell_copy
from warbands.rules import Sheet, SheetModel, costs
from warbands.rules.campaign_checks import is_new
from warbands.rules.perks import force_size, is_elite
from warbands.rules.sheet import Problem


class Rules(CampaignSystem):
    state = State
    budget_name = "Threshold Value"
    checks_budget = True
    injury_name = "Trauma"
    open_steps = {
        "quartermaster": OpenStep(
            "Quartermaster Step",
            "Hire and buy from the strongbox. Kit that you take off a veteran goes to the Arsenal.",
            waiting="At the Quartermaster",
            doing="At the Quartermaster",
            done="Left the Quartermaster",
            invitation="visit the Quartermaster",
        ),
        "reinforcements": OpenStep(
            "Reinforcements",
            "Hire and equip new models for the next game. What you leave unspent is lost.",
            waiting="Reinforcements are waiting to be hired",
            doing="Hiring Reinforcements",
            done="Finished Reinforcements",
            invitation="hire Reinforcements",
        ),
    }

    def budget(self, sheet: Sheet) -> Cost:
        main = sheet.catalogue.edition.ruleset.currencies[0].key
        if (value := self.budget_step(sheet)) is None:
            # A league that starts larger than the book's first games lets its warbands field what they have.
            event = sheet.document.event
            value = max(_threshold(sheet).value, event.rules.budget.get(main, 0) if event else 0)
        value += State.of(sheet.document).extra_threshold
        return sheet.document.budget | {main: sheet.catalogue.budget_for({main: value})[main]}

    def force_limit(self, sheet: Sheet) -> int:
        return _threshold(sheet).field_strength + State.of(sheet.document).extra_strength

    def check_campaign(self, sheet: Sheet) -> Iterator[Problem]:
        yield from check_careers(sheet)
        yield from check_campaign(sheet)

    def sale_price(self, offer: Offer, cost: Cost) -> Cost:
        return costs.halved(cost)

    def leaving_verb(self, model: SheetModel) -> str:
        scars = tables_of(model.loadout.catalogue.edition).figures.retires_at
        return "Retire" if model.career.scars >= scars else "Dismiss"

    def dismiss(self, editor: LedgerEditor, model: SheetModel, body: Model) -> list[str]:
        if model.career.scars >= (scars := tables_of(editor.catalogue.edition).figures.retires_at):
            editor.bury(body, "Retired")
            return ["it retires"]
        reason = f"by the book, only a model with {scars} Battle Scars can retire"
        editor.post(f"Dismissed {model.name}: {reason}", {}, kind="adjustment")
        editor.bury(body, "Dismissed")
        return [reason]

    def may_revive(self, sheet: Sheet) -> bool:
        return not was_reinforced(sheet)

    def close_step(self, editor: LedgerEditor) -> None:
        if editor.campaign.open_step != "reinforcements":
            return
        main = editor.catalogue.edition.ruleset.currencies[0].key
        for stored in editor.sheet.arsenal:
            if is_new(stored.copy):
                editor.discard([stored.copy.id])
                sell_copy(editor, stored.copy, stored.offer.item.name, stored.cost)
        if (unspent := editor.sheet.purse[main]) > 0:
            editor.post("Left unspent on Reinforcements", {main: -unspent})
        if names := [stored.offer.item.name for stored in editor.sheet.arsenal]:
            editor.post(f"Abandoned {joined(names)}: Reinforcements leave the Arsenal empty", {})
            editor.update(arsenal=())

    def facts(self, sheet: Sheet) -> list[Fact]:
        state, patron = State.of(sheet.document), self.state_fields(sheet).get("patron", "")
        failed = state.failed_promotions
        return [
            Fact("Patron", patron, "heading", f"Patron: {patron}" if patron else ""),
            Fact("Added to Field Strength", str(state.extra_strength), "detail"),
            Fact(
                "Promotion Dice failed in a row",
                str(failed),
                line=f"Failed Promotion Dice: {failed}" if failed else "",
            ),
            Fact("Experience Points to share out", str(state.spare_xp), "detail"),
        ]

    def duties(self, sheet: Sheet) -> list[Duty]:
        return open_duties(sheet)

    def track(self, model: SheetModel) -> Track | None:
        """Only ELITE models have one, and any that a player has given experience or scars."""
        figures, career = tables_of(model.loadout.catalogue.edition).figures, model.career
        if not (is_elite(model) or career.xp or career.scars):
            return None
        cap = xp_cap(model.loadout)
        length = (cap.max_xp or 0) if cap else figures.xp_track
        boxes = tuple((box <= career.xp, box in figures.advancements) for box in range(1, length + 1))
        scars = tuple(box <= career.scars for box in range(1, unfit_at(model.loadout) + 1))
        return Track(career.xp, boxes, career.scars, scars)

    def read_state(self, fields: Mapping[str, Any]) -> State:
        tables, name = tables_of(self.edition), fields.get("patron", "")
        patron = by_any_name(tables.patrons.values()).get(fold(name))
        if name and patron is None:
            raise unknown("Patron", name, self.edition, list(tables.patrons_by_name))
        return State.model_validate({**fields, "patron": patron.key if patron else ""})

    def state_fields(self, sheet: Sheet) -> dict[str, Any]:
        fields = super().state_fields(sheet)
        patron = tables_of(sheet.catalogue.edition).patrons.get(fields.pop("patron", ""))
        return ({"patron": patron.name} if patron else {}) | fields

    def open_options(self, sheet: Sheet) -> Mapping[str, Sequence[Named]]:
        own = tables_of(sheet.catalogue.edition).patrons.get(State.of(sheet.document).patron)
        others = [patron for patron in patrons_open_to(sheet) if patron is not own]
        return {"patron": [own, *others] if own else others}

    def likely_finds(self, sheet: Sheet) -> set[int]:
        return likely_finds(sheet)

    def exported_careers(self, sheet: Sheet) -> dict[int, Career]:
        return careers_with_recorded_grants(sheet)

    def earliest_game(self, sheet: Sheet) -> int:
        """The sheet is of game 1, whose budget shows how far this list's differs from the Threshold Value."""
        tables, main = tables_of(sheet.catalogue.edition), sheet.catalogue.edition.ruleset.currencies[0].key
        needed = sheet.cost[main] - sheet.budget[main] + tables.threshold(1).value
        has_played = sheet.finds or any(m.model.career or m.entry.max == 0 for m in sheet.models)
        games = (
            game
            for game in range(2 if has_played else 1, tables.games)
            if tables.threshold(game).value >= needed
            and tables.threshold(game).field_strength >= force_size(sheet)
        )
        return next(games, tables.games)


def _threshold(sheet: Sheet) -> Threshold:
    assert sheet.document.campaign
    return tables_of(sheet.catalogue.edition).threshold(sheet.document.campaign.game)
