"""Reading the `campaign` of a roster file."""

from collections.abc import Collection, Iterator
from typing import Any

from armoury.catalogue import Catalogue, campaign_catalogue
from armoury.edition import Edition, by_any_name
from armoury.names import fold, slug
from armoury.schema.campaign import Find, Location
from armoury.schema.effects import RaiseLimit
from rosters.formats.decode import UnreadableError
from rosters.formats.line_import import LineReader, amounts_of, unknown, with_each_copy, within
from rosters.formats.roster_schema import (
    LARGEST_NUMBER,
    CampaignFields,
    DiscoveryLine,
    RosterFile,
    StateFields,
)
from warbands.campaign_system import system_of
from warbands.document import (
    MAX_GAMES,
    BattleReport,
    Campaign,
    Choice,
    Discovery,
    Document,
    Ending,
    Fallen,
    LedgerLine,
    Opponent,
    OwnedItem,
    Receipt,
    Unfinished,
)
from warbands.offers import storage_offer
from warbands.quartermaster.ledger_editor import with_receipts
from warbands.rules import costs, evaluate
from warbands.rules.ending import usual_ending
from warbands.rules.evaluate import catalogue_for
from warbands.rules.tally import BROUGHT_FORWARD, tally_of
from warbands.text import clean_story


def open_campaign(catalogue: Catalogue, document: Document, roster: RosterFile) -> tuple[Catalogue, Document]:
    """What must be known before the models are read, since a discovery can add to the list."""
    edition = catalogue.edition
    lines = roster.model_lines
    if not (roster.campaign or roster.arsenal or any(line.has_career for line in lines)):
        return catalogue, document
    has_more = any(line.model_copy(update={"xp": 0, "skills": []}).has_career for line in lines)
    if edition.ruleset.levels and not (roster.campaign or roster.arsenal or has_more):
        return catalogue, document
    if edition.campaign is None:
        raise UnreadableError(f"the file has campaign fields, and {edition.name} has no campaign rules")
    if roster.campaign is None:
        return campaign_catalogue(edition, catalogue.list.key), document
    with within("campaign"):
        document = document.model_copy(update={"campaign": _campaign(catalogue, roster.campaign)})
    return catalogue_for(catalogue, document), document


def _campaign(catalogue: Catalogue, fields: CampaignFields) -> Campaign:
    edition = catalogue.edition
    unlinked = {"subject": None, "reference": None, "ransom": None}
    ledger = [
        line.model_copy(update=unlinked | {"amounts": amounts_of(edition, line.amounts)})
        for line in fields.ledger or ()
    ]
    stated = amounts_of(edition, fields.strongbox or {})
    total = costs.total(line.amounts for line in ledger)
    missing = {key: gap for key, amount in stated.items() if (gap := amount - total.get(key, 0))}
    if any(abs(amount) > LARGEST_NUMBER for amount in (*total.values(), *missing.values())):
        raise UnreadableError(f"the ledger adds up to more than the limit of {LARGEST_NUMBER}")
    if missing:
        text = "To match the strongbox in the roster file" if ledger else "Brought forward"
        ledger.append(LedgerLine(game=fields.game - 1, text=text, amounts=missing, kind="adjustment"))
    outside = {"reference": None, "battle": None, "notices": ()}
    games = tuple(game.model_copy(update=outside) for game in fields.games)
    ending = _ending(edition, fields.ending)
    scored = tally_of(
        Campaign(games=games, ledger=tuple(ledger), final_game=fields.final_game, ending=ending)
    ).points
    if fields.points is not None and fields.points != scored:
        ledger.append(
            LedgerLine(
                game=fields.game - 1, text=BROUGHT_FORWARD, points=fields.points - scored, kind="adjustment"
            )
        )
    return Campaign(
        state=_state(edition, fields),
        discoveries=tuple(_discovery(catalogue, line) for line in fields.discoveries),
        ledger=tuple(ledger),
        games=games,
        reports=_reports(fields),
        final_game=fields.final_game,
        ending=ending,
        raised_limits=tuple(Choice(option=rule, value=offer) for rule, offer in fields.raised_limits),
        game=fields.game,
        open_step=fields.open_step,
        unfinished=_unfinished(edition, fields),
    )


def _ending(edition: Edition, given: Ending | None) -> Ending | None:
    assert edition.campaign
    rules, game = edition.campaign.figures.ending, edition.ruleset.game
    if given is None:
        return usual_ending(rules)
    if not rules.is_stated:
        raise UnreadableError(f"a campaign of {game} has no 'ending'")
    if given.kind not in rules.kinds:
        raise UnreadableError(
            f"a campaign of {game} cannot end by '{given.kind}', only by: {', '.join(rules.kinds)}"
        )
    if given.kind != "endless" and not given.target:
        raise UnreadableError(f"an ending by '{given.kind}' needs a 'target'")
    if given.kind == "weeks" and not given.began:
        raise UnreadableError("an ending by 'weeks' needs the day on which it 'began'")
    if given.is_averaged and not rules.has_parallel_play:
        raise UnreadableError(f"a campaign of {game} has no parallel play, so it cannot be 'is_averaged'")
    if given.is_eliminated and given.kind != "elimination":
        raise UnreadableError(f"nobody is eliminated in a campaign that ends by '{given.kind}'")
    return given


def _state(edition: Edition, fields: CampaignFields) -> dict[str, Any]:
    system = system_of(edition)
    given = fields.model_dump(include=set(StateFields.model_fields), exclude_defaults=True)
    if foreign := given.keys() - system.state.model_fields.keys():
        raise UnreadableError(f"a campaign of {edition.ruleset.game} has no '{min(foreign)}'")
    return system.read_state(given).model_dump()


def _reports(fields: CampaignFields) -> tuple[BattleReport, ...]:
    reports: dict[str, BattleReport] = {}
    for report in fields.reports:
        if report.key in reports:
            raise UnreadableError(f"game {report.game} has two battle reports")
        reports[report.key] = report.model_copy(update={"text": clean_story(report.text)})
    return tuple(report for report in reports.values() if report.text)


def _unfinished(edition: Edition, fields: CampaignFields) -> Unfinished | None:
    """Without what would tie it to a league."""
    if fields.unfinished is None or (result := fields.unfinished.result) is None:
        return fields.unfinished
    if edition.campaign and result.outcome not in edition.campaign.figures.points:
        raise UnreadableError(f"the unfinished game is drawn, and {edition.ruleset.game} has no draws")
    if fields.game >= MAX_GAMES:
        raise UnreadableError(
            f"game {fields.game} has a result, and a campaign can run to {MAX_GAMES} games at most"
        )
    opponents = tuple(Opponent(name=each.name) for each in result.opponents)
    result = result.model_copy(update={"opponents": opponents, "reference": None, "battle": None})
    rivals = fields.unfinished.rivals
    rivals = rivals and tuple(each.model_copy(update={"seat": None}) for each in rivals)
    return fields.unfinished.model_copy(update={"result": result, "rivals": rivals})


def _discovery(catalogue: Catalogue, line: DiscoveryLine) -> Discovery:
    edition, rules = catalogue.edition, catalogue.edition.campaign
    assert rules
    name, _, choice = (part.strip() for part in line.name.partition(":"))
    if line.retired:
        return Discovery(location=slug(name), find=slug(choice), game=line.game)
    location = by_any_name(rules.locations.values()).get(fold(name))
    if location is None:
        raise unknown("discovery", name, edition, [each.name for each in rules.locations.values()])
    if choice:
        find = by_any_name(location.finds).get(fold(choice))
    else:
        find = lasting_find(catalogue, location, {fold(each.item) for each in catalogue.glory_items})
    if find is None:
        raise unknown(f"choice at {location.name}", choice, edition, [each.name for each in location.finds])
    return Discovery(location=location.key, find=find.key, game=line.game)


def lasting_find(catalogue: Catalogue, location: Location, wanted: Collection[str] = ()) -> Find:
    """The choice that a bare name means: one that changes the list, else one that gives a Glory Item.

    Of the choices that give items by name, one with any of the `wanted` (folded) names goes first.
    """

    def rank(find: Find) -> tuple[bool, ...]:
        gives_glory = any(reward.pick and reward.pick.source == "glory items" for reward in find.rewards)
        gives_wanted = any(fold(name) in wanted for reward in find.rewards for name in reward.items)
        gives_kit = any(reward.items or reward.mark for reward in find.rewards)
        is_lasting = find.changes_list and find.lasts != "one game"
        return find.lists.matches(catalogue.traits), is_lasting, gives_glory, gives_wanted, gives_kit

    return max(location.finds, key=rank)


def finish_campaign(
    catalogue: Catalogue, document: Document, roster: RosterFile, reader: LineReader
) -> Document:
    """Add the fallen, and what each copy cost."""
    if roster.campaign is None or document.campaign is None:
        return _with_likely_finds(catalogue, document) if catalogue.in_campaign else document
    fallen = []
    for index, line in enumerate(roster.campaign.fallen, start=1):
        with within(f"campaign: fallen {index}"):
            single = line.model_copy(update={"count": 1, "id": None})
            body = reader.models(single, is_listed=not line.retired)[0]
            kit = tuple(_with_receipt(catalogue, reader, copy, always=True) for copy in body.kit)
        body = body.model_copy(update={"kit": kit})
        fallen.append(Fallen(model=body, game=line.game, cause=line.cause, may_return=line.may_return))
    limits = (*document.campaign.raised_limits, *_named_limits(catalogue, document))
    campaign = document.campaign.model_copy(update={"fallen": tuple(fallen), "raised_limits": limits})
    document = document.model_copy(update={"campaign": campaign})

    # A file with no ledger was not kept by Firestep, so it may not say what was found.
    sheet = evaluate(catalogue, document)
    found = sheet.system.likely_finds(sheet) if roster.campaign.ledger is None else set()
    for copy_id in found:
        reader.kit_lines[copy_id] = reader.kit_lines[copy_id].model_copy(update={"found": True})

    document = with_each_copy(document, lambda copy: _with_receipt(catalogue, reader, copy, always=False))
    return with_receipts(evaluate(catalogue, document), refundable=False)


def _with_likely_finds(catalogue: Catalogue, document: Document) -> Document:
    """Records with no campaign: only what must have been found gets a receipt, which says so."""
    sheet = evaluate(catalogue, document)
    found = sheet.system.likely_finds(sheet)

    def marked(copy: OwnedItem) -> OwnedItem:
        receipt = Receipt(cost=catalogue.offer(copy.offer).line.cost, found=True)
        return copy.model_copy(update={"receipt": receipt}) if copy.id in found else copy

    return with_each_copy(document, marked)


def _with_receipt(catalogue: Catalogue, reader: LineReader, copy: OwnedItem, *, always: bool) -> OwnedItem:
    line, edition = reader.kit_lines[copy.id], catalogue.edition
    if line.cost is None and line.paid is None and not (line.found or line.unsold or always):
        return copy
    offer = catalogue.offer(copy.offer)
    cost = offer.line.cost if line.cost is None else amounts_of(edition, line.cost)
    paid = None if line.paid is None else amounts_of(edition, line.paid)
    may_be_negative = edition.campaign and edition.campaign.has_negative_prices
    if not may_be_negative and any(amount < 0 for amount in (*cost.values(), *(paid or {}).values())):
        raise UnreadableError(
            f"{offer.item.name} has a price below 0, which {edition.ruleset.game} does not have"
        )
    key = offer.key if offer.standing == "listed" else copy.offer
    from_arsenal = (line.from_arsenal and paid is not None) or None
    receipt = Receipt(
        cost=cost, paid=paid, found=line.found, from_arsenal=from_arsenal, unsold=line.unsold or None
    )
    return OwnedItem(id=copy.id, offer=key, receipt=receipt)


def _named_limits(catalogue: Catalogue, document: Document) -> Iterator[Choice]:
    """A skill that raises one Limit may name its item: "Knowledge of Sciences: Sniper Rifle"."""
    edition, rules = catalogue.edition, catalogue.edition.campaign
    assert rules
    assert document.campaign
    recorded = {choice.option for choice in document.campaign.raised_limits}
    for mark in (mark for model in document.models if model.career for mark in model.career.skills):
        skill, item = rules.skills.get(mark.key), edition.items_by_any_name.get(fold(mark.note))
        is_choice = skill and any(type(effect) is RaiseLimit and effect.chosen for effect in skill.effects)
        if skill and item and is_choice and slug(skill.name) not in recorded:
            recorded.add(slug(skill.name))
            yield Choice(option=slug(skill.name), value=storage_offer(catalogue, item.key))


def campaign_notes(catalogue: Catalogue, document: Document, roster: RosterFile) -> Iterator[str]:
    main = catalogue.edition.ruleset.currencies[0].key
    if document.campaign and main in map(fold, roster.budget):
        sheet = evaluate(catalogue, document)
        cap = f"{sheet.system.budget_name} of {sheet.words.game} {document.campaign.game}"
        yield f"the {cap if main in sheet.budget else 'strongbox'} takes the place of the budget in {main}"
