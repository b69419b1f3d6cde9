"""An event's rules in words."""

from armoury.edition import Edition
from armoury.names import joined
from armoury.registry import NotInstalledError, PackRegistry
from warbands.campaign_system import system_of
from warbands.document import Event, EventRules
from warbands.event_rules import game_size, points_by_outcome
from warbands.rules import Sheet

RESULTS = {"won": "a win", "drawn": "a draw", "lost": "a loss"}
_MOST_BANS_NAMED = 3


def event_edition(rules: EventRules, registry: PackRegistry) -> Edition | None:
    try:
        return registry.settled_edition(rules.edition)
    except NotInstalledError:
        return None


def event_facts(rules: EventRules, edition: Edition | None, *, is_league: bool = False) -> dict[str, str]:
    """By label, apart from the free text. Without an edition, its packs are not on this server."""
    if edition is None:
        return {"Rules": " + ".join(rules.edition)}
    labels = edition.ruleset.often_banned
    facts = {
        "Rules": edition.name,
        "Starting size" if is_league else "Budget": edition.price_text(
            game_size(edition, rules, is_league=is_league)
        ),
        f"Most {edition.ruleset.words.models}": str(rules.most_models or ""),
        "Banned": joined(labels.get(name, name) for name in rules.banned),
    }
    if is_league:
        facts |= _league_facts(rules, edition)
    return {label: value for label, value in facts.items() if value}


def _league_facts(rules: EventRules, edition: Edition) -> dict[str, str]:
    steps = ", ".join(map(str, rules.budget_steps))
    facts = {budget_steps_label(edition): steps or "As in the book"}
    facts |= {kind.capitalize(): f"{percent}%" for kind, percent in rules.multipliers}
    if edition.campaign:
        points = points_by_outcome(edition.campaign.figures, rules)
        facts[edition.ruleset.words.victory_points] = ", ".join(
            f"{number} for {RESULTS[outcome]}" for outcome, number in points.items()
        )
    return facts


def budget_steps_label(edition: Edition) -> str:
    return f"{system_of(edition).budget_name} for each {edition.ruleset.words.game}"


def event_changes(old: Event, new: Event, registry: PackRegistry) -> list[str]:
    """A line for each rule that differs."""
    before, after = (
        event_facts(each.rules, event_edition(each.rules, registry), is_league=each.kind == "league")
        for each in (old, new)
    )
    lines = [
        f"{label}: {before.get(label, 'none')} → {after.get(label, 'none')}"
        for label in before | after
        if before.get(label) != after.get(label)
    ]
    if old.rules.edition != new.rules.edition and before["Rules"] == after["Rules"]:
        lines.insert(0, "A pack is replaced by another of the same name")
    return lines + ["The other rules have new wording"] * (old.rules.text != new.rules.text)


def event_line(sheet: Sheet) -> str:
    """It gives the limits that the verdict went by, since a file or a copy may not have the event's own."""
    event = sheet.document.event
    if event is None or not event.is_worth_naming:
        return ""
    rules, ruleset = event.rules, sheet.catalogue.edition.ruleset
    limits = [f"at most {rules.most_models} {ruleset.words.models}"] if rules.most_models else []
    if len(rules.banned) > _MOST_BANS_NAMED:
        limits.append(f"{len(rules.banned)} bans")
    else:
        limits += [f"no {ruleset.often_banned.get(name, name)}" for name in rules.banned]
    name = f"For {event.name}" if event.slug else event.name
    return f"{name} ({', '.join(limits)})" if limits else name
