"""A campaign as a reader sees it, shared by the builder, the share page, the chronicle and the sheets."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from armoury.campaign_rules import CampaignRules
from armoury.edition import Edition
from armoury.names import joined
from armoury.schema.base import Cost
from warbands.campaign_system import Duty, Fact, OpenStep, Track, system_of
from warbands.document import Campaign, Discovery, Fallen, Mark, PlayedGame
from warbands.edits.titles import tallied
from warbands.rules import Sheet, SheetModel
from warbands.rules.ending import ending_text
from warbands.rules.tally import Tally, tally_of

# How many games to come a printed sheet has room for, if the campaign has no set number.
_OPEN_GAMES = 4


@dataclass(frozen=True)
class Standing:
    game: int
    purse: str
    tally: Tally
    discoveries: tuple[str, ...]
    games: tuple[PlayedGame, ...]
    fallen: tuple[str, ...]
    facts: list[Fact]
    # The numbers of the games that are still to be played.
    to_play: range

    @property
    def points(self) -> int:
        return self.tally.points

    @property
    def headings(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind == "heading"]

    @property
    def records(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind == "record"]


def track_of(model: SheetModel) -> Track | None:
    catalogue = model.loadout.catalogue
    return system_of(catalogue.edition).track(model) if catalogue.in_campaign else None


def duties_of(sheet: Sheet) -> list[Duty]:
    campaign = sheet.document.campaign
    return sheet.system.duties(sheet) if campaign and not campaign.unfinished else []


def open_step_of(sheet: Sheet) -> OpenStep | None:
    campaign = sheet.document.campaign
    return sheet.system.open_steps.get(campaign.open_step or "") if campaign else None


def mark_name(rules: CampaignRules, mark: Mark) -> str:
    known = rules.skills.get(mark.key) or rules.injuries.get(mark.key)
    remarks = ", ".join(filter(None, [mark.note, "healed" * mark.healed]))
    return (known.name if known else mark.key.replace("-", " ").title()) + (
        f" ({remarks})" if remarks else ""
    )


def career_remarks(model: SheetModel) -> list[str]:
    career, game = model.career, model.loadout.catalogue.edition.ruleset.words.game
    remarks = [
        "Benched" * career.benched,
        "Promoted" * career.promoted,
        f"Misses {career.misses} {game}{'s' * (career.misses > 1)}" if career.misses else "",
        f"{career.xp} XP" if career.xp else "",
        f"{career.scars} scar{'s' * (career.scars > 1)}" if career.scars else "",
    ]
    return list(filter(None, remarks))


def call_names(sheet: Sheet) -> dict[int, str]:
    """A name for each model by id, numbered where several share one."""
    totals, seen = Counter(model.name for model in sheet.models), Counter[str]()
    names = {}
    for model in sheet.models:
        seen[model.name] += 1
        names[model.id] = model.name if totals[model.name] == 1 else f"{model.name} {seen[model.name]}"
    return names


def discovery_name(rules: CampaignRules, found: Discovery) -> str:
    """As a roster file has it: "Trench Merchant: Trade"."""
    location, find = rules.locations.get(found.location), rules.find(found.location, found.find)
    if location is None:
        return found.location.replace("-", " ").title()
    return f"{location.name}: {find.name}" if find and len(location.finds) > 1 else location.name


def fallen_line(sheet: Sheet, fallen: Fallen) -> str:
    entry = sheet.catalogue.entry(fallen.model.entry)[0].name
    who = f"{fallen.model.name} ({entry})" if fallen.model.name else entry
    game = sheet.words.game
    when = f"after {game} {fallen.game}" if fallen.game else f"before the first {game}"
    return f"{who}: {fallen.cause}, {when}"


def victory_points(campaign: Campaign) -> int:
    return tally_of(campaign).points


def purse_text(edition: Edition, purse: Cost) -> str:
    """Every currency, even an empty one: "35 ducats and 0 glory"."""
    amounts = (currency.amount(purse.get(currency.key, 0)) for currency in edition.ruleset.currencies)
    return joined(amounts).replace("-", "−")


def signed_amounts(edition: Edition, amounts: Cost, points: int = 0) -> str:
    parts = [
        f"{'+' if amounts[currency.key] > 0 else '−'}{currency.amount(abs(amounts[currency.key]))}"
        for currency in edition.ruleset.currencies
        if amounts.get(currency.key)
    ]
    return ", ".join(parts + ([f"{points:+d} Victory Points".replace("-", "−")] if points else []))


def stored_names(sheet: Sheet) -> tuple[str, ...]:
    return tallied(stored.offer.item.name for stored in sheet.arsenal)


def standing_of(sheet: Sheet) -> Standing | None:
    campaign, edition = sheet.document.campaign, sheet.catalogue.edition
    if campaign is None or (rules := edition.campaign) is None:
        return None
    tally = tally_of(campaign)
    return Standing(
        game=campaign.game,
        purse=purse_text(edition, sheet.purse),
        tally=tally,
        discoveries=tuple(discovery_name(rules, found) for found in campaign.discoveries),
        games=campaign.games,
        fallen=tuple(fallen_line(sheet, fallen) for fallen in campaign.fallen),
        facts=[*sheet.system.facts(sheet), *_ending_facts(edition, campaign, tally)],
        to_play=range(tally.played + 1, _last_game(rules, campaign, tally) + 1),
    )


def length_of(rules: CampaignRules, campaign: Campaign | None) -> int:
    """How many games a campaign has, or 0 if that is open."""
    return campaign.ending.games if campaign and campaign.ending else rules.games


def _last_game(rules: CampaignRules, campaign: Campaign, tally: Tally) -> int:
    if campaign.ending and campaign.ending.is_eliminated:
        return tally.played
    return length_of(rules, campaign) or tally.played + _OPEN_GAMES


def _ending_facts(edition: Edition, campaign: Campaign, tally: Tally) -> Iterator[Fact]:
    words = edition.ruleset.words
    if ending := campaign.ending:
        yield Fact("Campaign", ending_text(ending, words) + ". Eliminated" * ending.is_eliminated)
    if tally.divisor:
        games = f"{tally.divisor} {words.game}{'s' * (tally.divisor != 1)}"
        yield Fact("Score", f"{tally.rating_text} (Victory Points divided by {games})")
