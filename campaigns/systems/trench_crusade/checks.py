"""The problems of a campaign warband as a whole: its Patron, its Force and its Reinforcements."""

from collections.abc import Iterator

from armoury.names import joined
from campaigns.systems.trench_crusade.picks import check_discovered_recruits
from campaigns.systems.trench_crusade.schema import Patron
from campaigns.systems.trench_crusade.state import State, was_reinforced
from campaigns.systems.trench_crusade.tables import Tables, tables_of
from warbands.document import Campaign
from warbands.rules.campaign_checks import (
    check_discoveries,
    check_late_upgrades,
    check_origins,
    check_purse,
    every_copy,
    is_new,
)
from warbands.rules.options import choice_text
from warbands.rules.perks import force_size
from warbands.rules.sheet import Problem, Sheet


def patrons_open_to(sheet: Sheet) -> list[Patron]:
    catalogue = sheet.catalogue
    patrons = tables_of(catalogue.edition).patrons.values()
    if catalogue.list.only_patrons:
        return [patron for patron in patrons if patron.name in catalogue.list.only_patrons]
    traits = catalogue.traits.union(choice_text(catalogue, choice) for choice in sheet.document.choices)
    return [patron for patron in patrons if patron.lists.matches(traits)]


def check_campaign(sheet: Sheet) -> Iterator[Problem]:
    rules, campaign = tables_of(sheet.catalogue.edition), sheet.document.campaign
    yield from check_origins(sheet, rules)
    if campaign:
        yield from _patron(sheet, rules)
        yield from check_discoveries(sheet, rules, campaign)
        yield from check_discovered_recruits(sheet)
        yield from _force(sheet, rules, campaign)
        yield from check_purse(sheet, rules)
        yield from check_late_upgrades(sheet, rules)
        if was_reinforced(sheet):
            yield from _reinforcements(sheet, rules, campaign)


def _patron(sheet: Sheet, rules: Tables) -> Iterator[Problem]:
    own, open_to, patron = (
        sheet.catalogue.list,
        patrons_open_to(sheet),
        rules.patrons.get(State.of(sheet.document).patron),
    )
    if any(each is patron for each in open_to):
        return
    names = joined((each.name for each in open_to), "or")
    if patron is None:
        message = "The warband has not chosen its Patron" + (f": {names}" if names else "")
        yield Problem("patron", message, rules.cite("patrons"), "Needs a Patron", advice=True)
    else:
        message = f"{own.name} cannot have {patron.name} as its Patron" + (f", only {names}" if names else "")
        yield Problem(
            "patron", message, own.cite("only_patrons") if own.only_patrons else patron, "Not its Patron"
        )


def _force(sheet: Sheet, rules: Tables, campaign: Campaign) -> Iterator[Problem]:
    main, cited = sheet.catalogue.edition.ruleset.currencies[0], rules.cite("forces")
    cost, threshold = sheet.cost[main.key], sheet.budget[main.key]
    if (over := cost - threshold) > 0:
        message = f"The Force costs {main.amount(cost)}, {over} over game {campaign.game}’s Threshold Value"
        brief = f"{main.amount(over)} over the Threshold Value"
        yield Problem("threshold", f"{message} of {threshold}", cited, brief, excess=over, of_force=True)
    size, most = force_size(sheet), sheet.system.force_limit(sheet) or 0
    if size > most:
        message = f"The Force has {size} models, and game {campaign.game}’s Field Strength is {most}"
        brief = f"Over the Field Strength of {most}"
        yield Problem("field-strength", message, cited, brief, excess=size - most, of_force=True)


def _reinforcements(sheet: Sheet, rules: Tables, campaign: Campaign) -> Iterator[Problem]:
    cited = rules.cite("reinforcements")
    for model, copy, offer in every_copy(sheet):
        if model is None and campaign.open_step:
            message = f"{offer.item.name} cannot be stored: Reinforcements leave the Arsenal empty"
            yield Problem(
                "reinforced", message, cited, "The Arsenal must stay empty", offer.key, culprits=(copy.id,)
            )
        elif is_new(copy) and (model is None or model.model.paid is None):
            message = f"{offer.item.name} cannot be bought: after Reinforcements, only new recruits get kit"
            brief, bearer = "Reinforcements equip only new recruits", model.id if model else None
            yield Problem("reinforced", message, cited, brief, offer.key, 1, bearer, (copy.id,))
    if any(line.kind == "sale" and line.game == campaign.game - 1 for line in campaign.ledger):
        message = "Nothing can be sold after Reinforcements, which forgo the Quartermaster Step"
        yield Problem("reinforced", message, cited, "No selling after Reinforcements", "sale")
