"""Telling a warband's editors that one of its packs has a newer version."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlencode

from armoury.packs.army_forge import is_outdated
from warbands.models import Warband
from warbands.packs import registry_of
from warbands.rules import Sheet

register = template.Library()


@register.inclusion_tag("warbands/newer_packs.html")
def newer_packs(request: HttpRequest, warband: Warband, sheet: Sheet) -> dict[str, Any]:
    packs = sheet.catalogue.edition.packs
    # A warband follows the packs that Firestep ships, so most cost no query here.
    if not any(pack.version for pack in packs):
        return {}
    # The organiser chooses the versions that an event plays.
    if sheet.document.event and sheet.document.event.slug:
        return {}
    newest = {header.key: header for header in registry_of(request).headers.values()}
    # The page that moves a warband would leave out a pack that this player may not choose.
    if any(pack.key not in newest for pack in packs):
        return {}
    ruleset, *layers = (newest[pack.key].ref for pack in packs)
    query = urlencode({"ruleset": ruleset, "layer": layers, "list": sheet.document.list}, doseq=True)
    return {
        "newer": [(pack, newest[pack.key]) for pack in packs if newest[pack.key].version > pack.version],
        "outdated": [pack for pack in packs if is_outdated(newest[pack.key])],
        "preview": f"{reverse('move', args=[warband.slug])}?{query}",
        "word": sheet.catalogue.edition.ruleset.words.warband,
        "in_campaign": bool(sheet.document.campaign),
    }
