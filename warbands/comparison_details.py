"""The finer differences between two states of a warband: order, stacks, receipts and a campaign's records."""

from collections import Counter
from collections.abc import Iterable, Iterator

from armoury.edition import Edition
from armoury.names import joined
from armoury.schema.base import Cost
from warbands.careers import discovery_name, fallen_line, signed_amounts
from warbands.document import Campaign, LedgerLine, OwnedItem, Unfinished
from warbands.edits.titles import title_of
from warbands.merging import is_reordered
from warbands.rules import Sheet, SheetModel

# With more changed lines than this, the ledger's own page is the better place to read them.
_MOST_LEDGER_LINES = 12


def changed(label: str, before: str, after: str) -> Iterator[str]:
    if before != after:
        yield f"{label}: {before or 'none'} → {after or 'none'}"


def gained_and_lost(before: Iterable[str], after: Iterable[str]) -> Iterator[str]:
    had, has = Counter(before), Counter(after)
    yield from (f"− {name}" for name in (had - has).elements())
    yield from (f"+ {name}" for name in (has - had).elements())


def warband_details(old: Sheet, new: Sheet) -> Iterator[str]:
    before, after = old.document, new.document
    if old.catalogue.edition.name == new.catalogue.edition.name:
        yield from changed("Version of the rules", old.catalogue.edition.path, new.catalogue.edition.path)
    if before.event and after.event and before.event.rules != after.event.rules:
        yield "The event’s rules changed"
    if is_reordered([model.id for model in before.models], [model.id for model in after.models]):
        yield "Models reordered"
    yield from _stack_changes(old, new)
    yield from _arsenal_changes(old, new)
    if before.campaign and after.campaign:
        yield from _campaign_changes(old, before.campaign, new, after.campaign)
    elif before.campaign or after.campaign:
        yield "In a campaign" if after.campaign else "No longer in a campaign"


def _stack_changes(old: Sheet, new: Sheet) -> Iterator[str]:
    """Models that stood together and now stand apart, or the reverse."""
    for one, other, is_split in ((old, new, True), (new, old, False)):
        for stack in (*one.stacks, *one.bench_stacks):
            parts = {part[0].id: part for member in stack if (part := other.stack_of(member.id))}
            if len(parts) > 1:
                whole, pieces = title_of(stack), joined(map(title_of, parts.values()))
                yield f"{whole} split into {pieces}" if is_split else f"{pieces} joined as {whole}"


def _terms(edition: Edition, copy: OwnedItem, origin: str) -> str:
    """What sets a copy apart from another of the same item."""
    receipt = copy.receipt
    remarks = [
        f"from {origin}" if origin else "",
        f"worth {edition.price_text(receipt.cost)}" if receipt else "",
        "found" if receipt and receipt.found else "",
        _refund(edition, receipt.paid) if receipt else "",
    ]
    return ", ".join(filter(None, remarks)) or "on the usual terms"


def _refund(edition: Edition, paid: Cost | None) -> str:
    return "" if paid is None else f"refundable for {edition.price_text(paid)}"


def _arsenal_changes(old: Sheet, new: Sheet) -> Iterator[str]:
    def kinds(sheet: Sheet) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for each in sheet.arsenal:
            terms = _terms(sheet.catalogue.edition, each.copy, each.offer.origin)
            found.setdefault(each.offer.item.name, []).append(terms)
        return found

    had, has = kinds(old), kinds(new)
    for name, before in had.items():
        # A copy more or less is among the main differences.
        if len(before) == len(has.get(name, ())):
            yield from changed(f"Arsenal: {name}", "; ".join(sorted(before)), "; ".join(sorted(has[name])))
    if is_reordered(*([each.copy.id for each in sheet.arsenal] for sheet in (old, new))):
        yield "Arsenal reordered"


def _campaign_changes(old: Sheet, before: Campaign, new: Sheet, after: Campaign) -> Iterator[str]:
    def facts(sheet: Sheet, campaign: Campaign) -> dict[str, str]:
        raised = (sheet.catalogue.offer(choice.value).item.name for choice in campaign.raised_limits)
        return {
            **{fact.label: fact.value for fact in sheet.system.facts(sheet) if fact.kind != "heading"},
            "Raised Limits": ", ".join(raised),
            "Open step": (campaign.open_step or "").capitalize(),
            "Steps under way": _steps_text(campaign.unfinished),
        }

    for (label, was), now in zip(facts(old, before).items(), facts(new, after).values(), strict=True):
        yield from changed(label, was, now)
    is_as_far = _steps_text(before.unfinished) == _steps_text(after.unfinished)
    if is_as_far and before.unfinished != after.unfinished:
        yield "Answers changed in the steps under way"
    if before.ending != after.ending:
        yield "How the campaign ends changed"
    yield from _game_changes(before, after)
    if before.reports != after.reports:
        yield "Battle reports changed"
    yield from _discovery_changes(new, before, after)
    if before.fallen != after.fallen:
        had = [f"Fallen: {fallen_line(old, each)}" for each in before.fallen]
        has = [f"Fallen: {fallen_line(new, each)}" for each in after.fallen]
        yield from list(gained_and_lost(had, has)) or ["The records of the fallen changed"]
    if before.ledger != after.ledger:
        yield from _ledger_changes(new.catalogue.edition, before.ledger, after.ledger)


def _steps_text(unfinished: Unfinished | None) -> str:
    if unfinished is None:
        return ""
    count = len(unfinished.answers)
    return f"{'after a game' if unfinished.result else 'between games'}, {count} answer{'s' * (count != 1)}"


def _game_changes(before: Campaign, after: Campaign) -> Iterator[str]:
    had, has = ([f"Game {game.number}: {game.outcome}" for game in each.games] for each in (before, after))
    yield from gained_and_lost(had, has)
    for game, line in zip(after.games, has, strict=True):
        if line in had and game not in before.games:
            yield f"The record of game {game.number} changed"


def _discovery_changes(sheet: Sheet, before: Campaign, after: Campaign) -> Iterator[str]:
    games = {(found.location, found.find): found.game for found in before.discoveries}
    rules = sheet.catalogue.edition.campaign
    for found in after.discoveries:
        if rules and found not in before.discoveries and (found.location, found.find) in games:
            was = games[found.location, found.find]
            yield from changed(discovery_name(rules, found), f"after game {was}", f"after game {found.game}")


def _ledger_changes(
    edition: Edition, before: tuple[LedgerLine, ...], after: tuple[LedgerLine, ...]
) -> Iterator[str]:
    def text(line: LedgerLine) -> str:
        amounts = signed_amounts(edition, line.amounts, line.points)
        return f"Ledger: {line.text}{f' ({amounts})' if amounts else ''}"

    same = next((i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
    start = min(len(before), len(after)) if same is None else same
    lines = list(gained_and_lost(map(text, before[start:]), map(text, after[start:])))
    if len(lines) > _MOST_LEDGER_LINES:
        yield f"Ledger: {len(lines)} lines differ"
    else:
        yield from lines or ["The order or the dates of the ledger's lines changed"]


def model_details(before: SheetModel, after: SheetModel) -> Iterator[str]:
    old, new = before.loadout.catalogue.edition, after.loadout.catalogue.edition
    was, now = before.career, after.career
    yield from changed("Advancement Rolls made", str(was.advancements), str(now.advancements))
    yield from changed(f"{new.ruleset.words.game.capitalize()}s to miss", str(was.misses), str(now.misses))
    granted = (str(sum(bool(mark.granted) for mark in each.skills)) for each in (was, now))
    yield from changed("Granted skills", *granted)
    if was.kept_on != now.kept_on:
        yield f"{'Kept' if now.kept_on else 'No longer kept'} on beyond its entry's maximum"
    for label, a, b in (("Skills", was.skills, now.skills), ("Injuries", was.injuries, now.injuries)):
        if a != b and Counter(a) == Counter(b):
            yield f"{label} reordered"
    yield from changed(
        "Hire", *(_refund(e, m.model.paid) or "final" for e, m in ((old, before), (new, after)))
    )
    had = {copy.id: (copy, piece) for copy, piece in before.copies}
    for copy, piece in after.copies:
        if copy.id in had:
            old_copy, old_piece = had[copy.id]
            yield from changed("Item", old_piece.name, piece.name)
            terms = _terms(old, old_copy, old_piece.offer.lender), _terms(new, copy, piece.offer.lender)
            yield from changed(piece.name, *terms)
    if is_reordered(list(had), [copy.id for copy in after.model.kit]):
        yield "Kit reordered"
