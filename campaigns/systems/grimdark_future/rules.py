"""What Grimdark Future's campaign decides about an army."""

from collections.abc import Iterator

from armoury.catalogue import Offer
from armoury.schema.base import Cost
from armoury.schema.campaign import Outcome
from campaigns.systems.grimdark_future.army_checks import check_army, heroes_by_arrival
from campaigns.systems.grimdark_future.duties import open_duties
from campaigns.systems.grimdark_future.record_checks import check_records
from campaigns.systems.grimdark_future.records import Record
from campaigns.systems.grimdark_future.sales import needs_a_roll, sale_price
from campaigns.systems.grimdark_future.state import State, funds_of, main_currency
from campaigns.systems.grimdark_future.tables import tables_of
from warbands.campaign_system import CampaignSystem, Duty, Fact, OpenStep, Premium, Track
from warbands.document import Career, Model, OwnedItem
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import Sheet, SheetModel
from warbands.rules.loadout import Loadout, Piece
from warbands.rules.sheet import Problem


class Rules(CampaignSystem):
    state = State
    budget_name = "Points limit"
    skill_name = "Trait"
    casualties_name = "Destroyed or routed, and not withdrawn by conceding"
    bench_hint = "A benched unit stays at home: it earns no XP, and does not count towards the gap."
    has_arsenal = False
    open_steps = {
        "quartermaster": OpenStep(
            "Upgrade and recruit",
            "Spend from the strongbox. An upgrade that you take off a veteran is sold.",
            waiting="Time to upgrade and recruit",
            doing="Upgrading and recruiting",
            done="Finished upgrading and recruiting",
            invitation="go on to upgrade and recruit",
        )
    }

    def budget(self, sheet: Sheet) -> Cost:
        """In the book, only the starting army has one."""
        campaign = sheet.document.campaign
        usual = {main_currency(sheet): funds_of(sheet)} if campaign and campaign.game == 1 else {}
        return super().budget(sheet) or usual

    def check_campaign(self, sheet: Sheet) -> Iterator[Problem]:
        yield from check_records(sheet)
        yield from check_army(sheet)

    def reward(self, outcome: Outcome) -> int:
        return tables_of(self.edition).figures.rewards["won" if outcome == "won" else "lost"]

    def premiums(self, loadout: Loadout, career: Career) -> tuple[Premium, ...]:
        return tuple(Record(loadout, career).premiums())

    def sale_price(self, offer: Offer, cost: Cost) -> Cost:
        figures = tables_of(self.edition).figures
        return {currency: sale_price(figures, amount) for currency, amount in cost.items()}

    def sale_warning(self, sheet: Sheet, copy: OwnedItem, piece: Piece) -> str:
        edition = sheet.catalogue.edition
        if needs_a_roll(sheet, copy, piece):
            is_tried = copy.receipt and copy.receipt.unsold
            way = "Its roll to sell has failed." if is_tried else "To sell it, roll on the Campaign page."
            return f"{piece.name} brings nothing if it is taken off. {way}"
        price = sale_price(tables_of(edition).figures, piece.cost.get(main_currency(sheet), 0))
        amount = edition.ruleset.currencies[0].amount(abs(price))
        if price < 0:
            return f"Taking off {piece.name} costs {amount}."
        return f"{piece.name} is sold for {amount} if it is taken off."

    def leaving_verb(self, model: SheetModel) -> str:
        return "Disband"

    def dismiss(self, editor: LedgerEditor, model: SheetModel, body: Model) -> list[str]:
        editor.bury(body, "Disbanded")
        return ["it is disbanded, for no points"]

    def facts(self, sheet: Sheet) -> list[Fact]:
        state = State.of(sheet.document)
        option, line = ("On", "No Permadeath: On") if state.no_permadeath else ("Off", "")
        extra = f"Extra starting points: {state.extra_funds}" if state.extra_funds else ""
        return [
            Fact("No Permadeath", option, line=line),
            Fact("Added to the starting points", str(state.extra_funds), "detail", extra),
        ]

    def duties(self, sheet: Sheet) -> list[Duty]:
        return open_duties(sheet)

    def track(self, model: SheetModel) -> Track:
        figures, xp = tables_of(model.loadout.catalogue.edition).figures, model.career.xp
        boxes = range(1, figures.most_xp + 1)
        return Track(xp, tuple((box <= xp, box % figures.level_xp == 0) for box in boxes))

    def earliest_game(self, sheet: Sheet) -> int:
        figures = tables_of(sheet.catalogue.edition).figures
        missions = [
            sheet.worth[main_currency(sheet)] > figures.funds,
            *(missed + fought for _, missed, fought in heroes_by_arrival(sheet)),
        ]
        return max(super().earliest_game(sheet), 1 + max(missions))
