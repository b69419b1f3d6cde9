"""Writing a battle report."""

import hashlib

from warbands.battle_reports import report_on
from warbands.document import MAX_GAMES, BattleReport, Campaign, PlayedGame
from warbands.edits import Change, EditError
from warbands.quartermaster.ledger_editor import LedgerEditor
from warbands.rules import Sheet
from warbands.rules.tally import tally_of


class ReportClashError(Exception):
    """Another device has saved a different text since the form was rendered."""


def report_for(campaign: Campaign, game: PlayedGame) -> BattleReport:
    """Its text is empty if none has been written. That one is unchecked, as a file can give any number."""
    blank = BattleReport.model_construct(game=game.number, reference=game.reference, text="")
    return report_on(campaign, game) or blank


def find_report(campaign: Campaign, key: str) -> BattleReport | None:
    """One that is written, or that could be."""
    on_games = (report_for(campaign, score.game) for score in tally_of(campaign).scores)
    return next((report for report in (*campaign.reports, *on_games) if report.key == key), None)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def write_report(sheet: Sheet, report: BattleReport, seen: str) -> Change:
    """An empty text removes it. `seen` is the digest of the text that the form began with."""
    editor = LedgerEditor(sheet)
    texts = {each.key: each.text for each in editor.campaign.reports}
    saved = texts.get(report.key, "")
    if saved == report.text or digest_of(report.text) == seen:
        return Change(sheet.document, "")
    if digest_of(saved) != seen:
        raise ReportClashError
    if not saved and len(texts) >= MAX_GAMES * 2:
        raise EditError(f"A campaign can have {MAX_GAMES * 2} battle reports at most.")
    reports = {each.key: each for each in editor.campaign.reports} | {report.key: report}
    editor.update_campaign(reports=tuple(each for each in reports.values() if each.text))
    done = "Removed" if not report.text else "Edited" if saved else "Wrote"
    game = sheet.catalogue.edition.ruleset.words.game
    return Change(editor.document, f"{done} the battle report of {game} {report.game}", is_settled=True)
