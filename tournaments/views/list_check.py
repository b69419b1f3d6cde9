"""An organiser's lists: handing them in, the table, and its downloads."""

from collections import Counter

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from rosters.downloads import named_file
from rosters.forms import usual_paper
from rosters.printing.page import PAPERS, PrintOptions
from rosters.printing.queue import PrintError
from rosters.printing.renderer import NoPangoError
from rosters.printing.worker import bound_pdf, pdf_of
from tournaments.checking import Row, check_lists, mark_as_note, table_as_csv
from tournaments.forms import ListCheckForm
from tournaments.models import Entrant, ListCheck
from warbands.access import player_id, player_of
from warbands.edits import EditError
from warbands.errors import NotFoundError
from warbands.packs import registry_of
from warbands.rules.unread import NEEDS_A_LOOK
from warbands.text import whole_number


@require_http_methods(["GET", "HEAD", "POST"])
def hand_in(request: HttpRequest) -> HttpResponse:
    registry = registry_of(request)
    form = ListCheckForm(registry, request.POST, request.FILES.getlist("files"))
    if not form.is_valid():
        checks = _own_checks(request).annotate(lists=Count("entrants")).order_by("-pk")
        context = {"form": form, "pasted": form.pasted, "checks": checks}
        return render(request, "tournaments/hand_in.html", context, status=422 if form.errors else 200)
    entrants = list(check_lists(form.uploads, form.links, form.terms, registry))
    with transaction.atomic():
        list_check = ListCheck.objects.create(player=player_of(request), terms=str(form.terms))
        for each in entrants:
            each.list_check = list_check
        Entrant.objects.bulk_create(entrants)
    return redirect(list_check)


def _own_checks(request: HttpRequest) -> QuerySet[ListCheck]:
    return ListCheck.objects.filter(player=player_id(request))


def _own_check(request: HttpRequest, slug: str) -> ListCheck:
    if list_check := _own_checks(request).filter(slug=slug).first():
        return list_check
    raise NotFoundError("These lists were deleted, or were handed in from another browser.")


def _rows(list_check: ListCheck) -> list[Row]:
    return [Row.of(each) for each in list_check.entrants.defer("pdf")]


@require_http_methods(["GET", "HEAD", "POST"])
def table(request: HttpRequest, slug: str) -> HttpResponse:
    list_check = _own_check(request, slug)
    if request.method == "POST":
        return _mark_line(request, list_check)
    rows = _rows(list_check)
    counts = Counter(row.verdict for row in rows)
    context = {"list_check": list_check, "rows": rows, "counts": counts, "unsure": counts[NEEDS_A_LOOK]}
    return render(request, "tournaments/table.html", context | {"paper": usual_paper(request)})


def _mark_line(request: HttpRequest, list_check: ListCheck) -> HttpResponse:
    number, _, key = request.POST.get("note", "").partition(" ")
    with transaction.atomic():
        found = list_check.entrants.select_for_update().filter(pk=whole_number(number) or 0).first()
        try:
            if found is None:
                raise EditError("That list is not in this table.")
            mark_as_note(found, key)
        except EditError as error:
            messages.error(request, str(error))
            return redirect(list_check)
    return redirect(reverse("list-check-table", args=[list_check.slug], fragment=f"list-{found.pk}"))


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
    text = table_as_csv(_rows(_own_check(request, slug)))
    return named_file(text, "text/csv; charset=utf-8", "tournament.csv")


def _paper(request: HttpRequest) -> str:
    paper = request.GET.get("paper", "")
    return paper if paper in PAPERS else usual_paper(request)


@require_safe
def progress(request: HttpRequest, slug: str) -> HttpResponse:
    """Each request prints one more sheet, so the work needs no thread and other PDFs can go between."""
    list_check, paper, error = _own_check(request, slug), _paper(request), ""
    readable = list_check.entrants.exclude(document="")
    if (waiting := readable.exclude(paper=paper).first()) and (sheet := Row.of(waiting).sheet):
        try:
            readable.filter(pk=waiting.pk, document=waiting.document).update(
                pdf=pdf_of(sheet, PrintOptions(paper=paper), None), paper=paper
            )
        except (NoPangoError, PrintError) as failure:
            error = f"{waiting.source}: {failure}"
    context = {"done": readable.filter(paper=paper).count(), "total": readable.count(), "error": error}
    return render(request, "tournaments/progress.html", context | {"list_check": list_check, "paper": paper})


@require_safe
def sheets(request: HttpRequest, slug: str) -> HttpResponse:
    list_check, paper = _own_check(request, slug), _paper(request)
    readable = list_check.entrants.exclude(document="")
    if not readable.exists() or readable.exclude(paper=paper).exists():
        return redirect(reverse("list-check-progress", args=[slug], query={"paper": paper}))
    try:
        return named_file(bound_pdf(map(_title_and_pdf, readable)), "application/pdf", "tournament.pdf")
    except PrintError as error:
        return render(request, "error.html", {"heading": "No PDF just now", "cause": error}, status=503)


def _title_and_pdf(each: Entrant) -> tuple[str, bytes]:
    sheet = Row.of(each).sheet
    return sheet.name if sheet else "", bytes(each.pdf or b"")
