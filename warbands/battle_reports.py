"""Which of a campaign's battle reports belongs to which game."""

from warbands.document import BattleReport, Campaign, PlayedGame


def report_on(campaign: Campaign, game: PlayedGame) -> BattleReport | None:
    by_key = {report.key: report for report in campaign.reports}
    return by_key.get(game.reference or "") or by_key.get(str(game.number))


def portable_reports(campaign: Campaign) -> list[BattleReport]:
    """For a roster file, whose games are known only by their numbers.

    A report on a game that the file lacks keeps its reference, so that it is taken for no other game's.
    """
    begun = campaign.unfinished.result if campaign.unfinished else None
    numbers = {game.reference: game.number for game in campaign.games}
    numbers |= {begun.reference: campaign.game} if begun else {}
    taken = {report.game for report in campaign.reports if not report.reference}
    return [
        BattleReport(game=numbers[report.reference], text=report.text)
        if report.reference and report.reference in numbers and numbers[report.reference] not in taken
        else report
        for report in campaign.reports
    ]
