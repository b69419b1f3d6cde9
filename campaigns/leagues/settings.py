"""What a league plays: its game's rules and words, and its ending."""

from armoury.catalogue import Catalogue
from armoury.edition import Edition
from armoury.installed import current_registry
from armoury.registry import NotInstalledError
from armoury.schema.campaign import EndingRules
from armoury.schema.ruleset import Words
from campaigns.models import League
from warbands.rules.ending import ending_text
from warbands.rules.event_checks import is_on_edition


def edition_of(league: League) -> Edition | None:
    try:
        return current_registry().settled_edition(tuple(league.edition.split("+")))
    except NotInstalledError:
        return None


def ending_rules_of(league: League) -> EndingRules:
    """Its warbands can still be edited when its rules are no longer installed, so this never fails."""
    edition = edition_of(league)
    if edition and edition.campaign:
        return edition.campaign.figures.ending
    return EndingRules()


def is_on_rules_of(league: League, catalogue: Catalogue) -> bool:
    return is_on_edition(catalogue, league.rules)


def words_of(league: League) -> Words:
    edition = edition_of(league)
    return edition.ruleset.words if edition else Words()


def ruled_by(league: League) -> str:
    """What the league decides for its warbands. There are ransoms only where a casualty can be captured."""
    edition = edition_of(league)
    injuries = edition.campaign.injuries.values() if edition and edition.campaign else ()
    return "results and ransoms" if any(each.kind == "captured" for each in injuries) else "results"


def ending_line(league: League) -> str:
    return ending_text(league.ending, words_of(league)) + ", in parallel play" * league.is_averaged
