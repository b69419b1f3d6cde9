"""A warband's past, game by game."""

from dataclasses import dataclass
from itertools import accumulate

from campaigns.battle_reports import report_for
from campaigns.sequence.play import gain_sentence
from warbands.careers import purse_text, signed_amounts
from warbands.document import BattleReport, Campaign, LedgerLine, PlayedGame
from warbands.rules import Sheet, costs
from warbands.rules.tally import Score, tally_of


@dataclass(frozen=True)
class Entry:
    line: LedgerLine
    amounts: str
    balance: str


@dataclass(frozen=True)
class GameRecord:
    """A game, and all that changed from its end until the next."""

    number: int
    score: Score | None
    dealings: list[Entry]
    # Its text is empty until one is written.
    report: BattleReport | None = None

    @property
    def game(self) -> PlayedGame | None:
        return self.score.game if self.score else None


def ledger_of(sheet: Sheet) -> list[Entry]:
    edition, campaign = sheet.catalogue.edition, sheet.document.campaign
    lines = campaign.ledger if campaign else ()
    balances = accumulate((line.amounts for line in lines), lambda total, more: costs.total([total, more]))
    return [
        Entry(line, signed_amounts(edition, line.amounts, line.points), purse_text(edition, balance))
        for line, balance in zip(lines, balances, strict=True)
    ]


def game_records_of(sheet: Sheet) -> list[GameRecord]:
    """The latest first. What a game's journal already tells is left out of its dealings."""
    campaign = sheet.document.campaign or Campaign()
    records = [
        GameRecord(score.game.number, score, [], report_for(campaign, score.game))
        for score in tally_of(campaign).scores
    ]
    for entry in ledger_of(sheet):
        record = next((each for each in reversed(records) if each.number == entry.line.game), None)
        if record is None:
            records.append(record := GameRecord(entry.line.game, None, []))
        if not (record.game and gain_sentence(entry.line.text, entry.amounts) in record.game.journal):
            record.dealings.append(entry)
    # A report outlasts a game that is undone.
    shown = [record.report for record in records]
    records += [
        GameRecord(report.game, None, [], report) for report in campaign.reports if report not in shown
    ]
    return sorted(records, key=lambda record: record.number)[::-1]
