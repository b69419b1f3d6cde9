"""What a league's change has done to a warband, in sentences for its player."""

from collections.abc import Iterator

from armoury.names import joined
from campaigns.sequence.edits import unfinished_of
from campaigns.sequence.replaying import replay
from warbands.careers import purse_text, signed_amounts
from warbands.rules import Sheet
from warbands.rules.tally import Score, tally_of


def effects_on(before: Sheet, after: Sheet, *, points: bool = True) -> list[str]:
    return [*_scores(before, after, points=points), *_money(before, after), *waiting_steps(before, after)]


def _told(score: Score) -> str:
    game = score.game
    scenario = f" in {game.scenario}" if game.scenario and game.status != "void" else ""
    dispute = ", and is disputed" if game.status == "disputed" else ""
    outcome = f"{score.outcome} {score.final_score}".strip()
    return f"{outcome} against {joined(game.opponents)}{scenario}{dispute}"


def _scores(before: Sheet, after: Sheet, *, points: bool) -> Iterator[str]:
    assert before.document.campaign
    assert after.document.campaign
    old, new = tally_of(before.document.campaign), tally_of(after.document.campaign)
    game = after.catalogue.edition.ruleset.words.game.capitalize()
    earlier = {score.game.reference: score for score in old.scores if score.game.reference}
    for score in new.scores:
        if (was := earlier.get(score.game.reference or "")) and _told(was) != _told(score):
            yield f"{game} {score.game.number} now stands as {_told(score)}."
    if points and old.points != new.points:
        better = ", with the better final game" if any(score.is_dropped for score in new.scores) else ""
        yield f"Victory Points: {old.points} → {new.points}{better}."
    was_out, is_out = (
        bool(each.ending and each.ending.is_eliminated)
        for each in (before.document.campaign, after.document.campaign)
    )
    if was_out != is_out:
        yield f"The {after.words.warband} is {'' if is_out else 'no longer '}eliminated."


def _money(before: Sheet, after: Sheet) -> Iterator[str]:
    assert before.document.campaign
    assert after.document.campaign
    edition = after.catalogue.edition
    for line in after.document.campaign.ledger[len(before.document.campaign.ledger) :]:
        yield f"{line.text} ({signed_amounts(edition, line.amounts)})."
    for currency in edition.ruleset.currencies:
        if (left := after.purse[currency.key]) < min(0, before.purse[currency.key]):
            yield (
                f"The money had been spent, so the strongbox is {currency.amount(-left)} short: "
                "take back a purchase, sell something, or settle it under Adjust."
            )


def waiting_steps(before: Sheet, after: Sheet) -> Iterator[str]:
    old, new = unfinished_of(before), unfinished_of(after)
    if not (old and new and old.events and after.catalogue.edition.campaign):
        return
    was, now = replay(before, old), replay(after, new)
    edition = after.catalogue.edition
    if now.question and (was.question is None or was.question.key != now.question.key):
        yield f"That changes the steps that are waiting, which now ask: {now.question.title}."
    elif was.sheet.purse != now.sheet.purse and not (was.question or now.question):
        purses = (purse_text(edition, progress.sheet.purse) for progress in (was, now))
        yield f"That changes the summary that is waiting. Its strongbox: {' → '.join(purses)}."
    elif [line.text for line in was.journal] != [line.text for line in now.journal]:
        yield "That changes what the waiting steps give, so read them again before you confirm."
