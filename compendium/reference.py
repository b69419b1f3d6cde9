"""The one-page rules reference."""

from armoury.edition import Edition
from armoury.schema.battle import ReferenceSection


def reference_of(edition: Edition) -> list[tuple[ReferenceSection, str]]:
    """Each section with its page."""
    return [(section, edition.short_source(section)) for section in edition.reference]
