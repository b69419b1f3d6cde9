"""The batch check: handing its lists in, the table, and its downloads."""

from collections import Counter

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from rosters.downloads import named_file
from rosters.forms import usual_paper
from tournaments.checking import store_check
from tournaments.converting import make_tournament
from tournaments.lists.forms import ListCheckForm
from tournaments.lists.marking import mark_as_note
from tournaments.lists.pages import pdf_response, progress_page, sheet_context
from tournaments.lists.reading import read_lists
from tournaments.lists.rows import row_of, rows_of
from tournaments.lists.spreadsheet import table_as_csv
from tournaments.models import ListCheck
from warbands.access import player_id, player_of
from warbands.document import MAX_NAME
from warbands.edits import EditError
from warbands.errors import NotFoundError
from warbands.packs import registry_of
from warbands.rules.unread import NEEDS_A_LOOK
from warbands.text import clean_line, whole_number

_NOT_IN_TABLE = "That list is not in this table."


@require_http_methods(["GET", "HEAD", "POST"])
def hand_in(request: HttpRequest) -> HttpResponse:
    form = ListCheckForm(registry_of(request), request.POST, request.FILES.getlist("files"))
    if not form.is_valid():
        checks = _own_checks(request).annotate(lists=Count("entrants")).order_by("-pk")
        context = {"form": form, "checks": checks}
        return render(request, "tournaments/list_check.html", context, status=422 if form.errors else 200)
    lists = read_lists(request, form.uploads, form.links, form.edition)
    return redirect(store_check(player_of(request), form.rules, form.edition, lists))


def _own_checks(request: HttpRequest) -> QuerySet[ListCheck]:
    return ListCheck.objects.filter(player=player_id(request))


def _own_check(request: HttpRequest, slug: str) -> ListCheck:
    if list_check := _own_checks(request).filter(slug=slug).first():
        return list_check
    raise NotFoundError("These lists were deleted, or were handed in from another browser.")


@require_http_methods(["GET", "HEAD", "POST"])
def table(request: HttpRequest, slug: str) -> HttpResponse:
    list_check = _own_check(request, slug)
    if request.method == "POST":
        return _mark_line(request, list_check)
    rows = rows_of(list_check)
    counts = Counter(row.verdict for row in rows)
    context = {"list_check": list_check, "rows": rows, "counts": counts, "unsure": counts[NEEDS_A_LOOK]}
    return render(request, "tournaments/table.html", context | {"paper": usual_paper(request)})


def _mark_line(request: HttpRequest, list_check: ListCheck) -> HttpResponse:
    number, _, key = request.POST.get("note", "").partition(" ")
    with transaction.atomic():
        found = list_check.entrants.select_for_update().filter(pk=whole_number(number) or 0).first()
        try:
            if found is None:
                raise EditError(_NOT_IN_TABLE)
            mark_as_note(found, key)
        except EditError as error:
            messages.error(request, str(error))
            return redirect(list_check)
    return redirect(reverse("list-check-table", args=[list_check.slug], fragment=f"list-{found.pk}"))


@require_safe
def one_list(request: HttpRequest, slug: str, number: str) -> HttpResponse:
    list_check = _own_check(request, slug)
    found = list_check.entrants.defer("pdf").exclude(document="").filter(pk=whole_number(number) or 0).first()
    if found is None:
        raise NotFoundError(_NOT_IN_TABLE)
    context = sheet_context(row_of(list_check, found)) | {"list_check": list_check}
    return render(request, "tournaments/checked_list.html", context)


@require_POST
def convert(request: HttpRequest, slug: str) -> HttpResponse:
    name = clean_line(request.POST.get("name", "")[:MAX_NAME]) or "Tournament"
    tournament = make_tournament(_own_check(request, slug), name, registry_of(request))
    return redirect("tournament-lists", tournament.slug)


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    list_check = _own_check(request, slug)
    if request.method == "POST":
        list_check.delete()
        messages.success(request, "The lists were deleted.")
        return redirect("list-check")
    context = {"list_check": list_check, "count": list_check.entrants.count()}
    return render(request, "tournaments/delete.html", context)


@require_safe
def table_csv(request: HttpRequest, slug: str) -> HttpResponse:
    text = table_as_csv(rows_of(_own_check(request, slug)))
    return named_file(text, "text/csv; charset=utf-8", "tournament.csv")


@require_safe
def progress(request: HttpRequest, slug: str) -> HttpResponse:
    list_check, pdf_url = _own_check(request, slug), reverse("list-check-pdf", args=[slug])
    return progress_page(request, rows_of(list_check), list_check.get_absolute_url(), pdf_url)


@require_safe
def sheets(request: HttpRequest, slug: str) -> HttpResponse:
    rows = rows_of(_own_check(request, slug))
    return pdf_response(request, rows, reverse("list-check-progress", args=[slug]), "tournament.pdf")
