from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from armoury.installed import current_registry
from warbands.access import editable
from warbands.comparison import compare
from warbands.errors import NotFoundError
from warbands.models import Revision, Warband, new_slug
from warbands.revisions import sheet_of, sheet_under
from warbands.text import whole_number
from warbands.undoing import pruned_notice

_PER_PAGE = 50


@require_safe
@never_cache
def history(request: HttpRequest, slug: str) -> HttpResponse:
    warband = editable(request, slug)
    sheet = sheet_of(warband.latest, current_registry())
    revisions = warband.revisions.listed().order_by("-number").defer("content")
    page = Paginator(revisions, _PER_PAGE).get_page(request.GET.get("page"))
    rows = [(revision, sheet.catalogue.edition.price_text(revision.cost)) for revision in page]
    context = {
        "warband": warband,
        "sheet": sheet,
        "page": page,
        "rows": rows,
        "oldest": revisions.last(),
        "is_pruned": warband.revisions.count() < warband.latest.number,
        "restore_url": _restore_url(warband),
    }
    return render(request, "warbands/history.html", context)


@require_safe
@never_cache
def compare_revisions(request: HttpRequest, slug: str) -> HttpResponse:
    warband = editable(request, slug)
    old, new = (_revision(warband, request.GET.get(name, "")) for name in ("old", "new"))
    sheets = [sheet_under(revision.document, revision.pack_versions) for revision in (old, new)]
    context = {"warband": warband, "old": old, "new": new, "sheet": sheets[1], "comparison": compare(*sheets)}
    return render(request, "warbands/compare.html", context | {"restore_url": _restore_url(warband)})


def _restore_url(warband: Warband) -> str:
    """The page names itself as the tab, so that after Back its own earlier Restore is no rival change."""
    return f"{warband.get_absolute_url()}?seen={warband.latest.number}&window={new_slug()}"


def _revision(warband: Warband, text: str) -> Revision:
    if not text:
        return warband.latest
    if (number := whole_number(text)) and number <= warband.latest.number:
        if revision := warband.revisions.filter(number=number).first():
            return revision
        raise NotFoundError(pruned_notice(number))
    raise NotFoundError(f"This warband has revisions 1 to {warband.latest.number}.")
