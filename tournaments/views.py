"""An organiser's lists: handing them in, the table, and its downloads."""

from collections import Counter
from collections.abc import Iterator
from time import monotonic
from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_safe

from armoury.registry import PackRegistry
from rosters.formats.decode import MAX_FILE_BYTES
from rosters.links import SHARE_LINK
from rosters.printing.page import PAPERS, PrintOptions
from rosters.printing.renderer import NoPangoError
from rosters.printing.worker import PrintError, bound_pdf, pdf_of
from rosters.views.files import usual_paper
from tournaments.checking import MOST_LISTS, Row, Terms, entrant, mark_as_note, table_as_csv
from tournaments.models import Entrant, ListCheck
from warbands.access import player_id, player_of
from warbands.document import MAX_BUDGET
from warbands.edits import EditError
from warbands.packs import registry_of
from warbands.rules.unread import NEEDS_A_LOOK
from warbands.text import clean_line, whole_number

_MOST_SECONDS = 180


class PriceForm(forms.Form):
    def __init__(self, registry: PackRegistry, data: Any) -> None:
        super().__init__(data)
        self.registry, usual = registry, registry.edition(registry.rulesets[0].key)
        self.fields["edition"] = forms.ChoiceField(
            label="Rules", choices=registry.editions(registry.rulesets_of()), initial=usual.path
        )
        self.currencies = [currency.key for currency in usual.ruleset.currencies]
        for key in self.currencies:
            initial, is_main = usual.ruleset.budget.get(key, 0), key == self.currencies[0]
            self.fields[key] = forms.IntegerField(
                min_value=0, max_value=MAX_BUDGET, initial=initial, required=is_main
            )

    @property
    def terms(self) -> Terms:
        size = {key: self.cleaned_data[key] or 0 for key in self.currencies}
        return Terms(self.registry.edition_at(self.cleaned_data["edition"]), size)


def _links(text: str) -> list[str]:
    """Each share link wherever it stands, and each line that has none, so that it is reported."""
    lines = [
        [word for word in line.split() if SHARE_LINK.search(word)] or [line.strip()]
        for line in text.splitlines()
    ]
    return [link for found in lines for link in found if link]


@require_http_methods(["GET", "HEAD", "POST"])
def hand_in(request: HttpRequest) -> HttpResponse:
    registry, pasted = registry_of(request), request.POST.get("links", "")
    form, files, links = (
        PriceForm(registry, request.POST or None),
        request.FILES.getlist("files"),
        _links(pasted),
    )
    if form.is_valid() and not 0 < len(files) + len(links) <= MOST_LISTS:
        form.add_error(None, f"Give from 1 to {MOST_LISTS} lists, as files or as share links.")
    if not form.is_valid():
        checks = _kept(request).annotate(lists=Count("entrants")).order_by("-pk")
        context = {"form": form, "pasted": pasted, "checks": checks}
        return render(request, "tournaments/hand_in.html", context, status=422 if form.errors else 200)
    terms = form.terms
    entrants = list(_entrants_from(files, terms, registry))
    entrants += [entrant(clean_line(link[:200]), link, terms, registry) for link in links]
    with transaction.atomic():
        list_check = ListCheck.objects.create(player=player_of(request), terms=str(terms))
        for each in entrants:
            each.list_check = list_check
        Entrant.objects.bulk_create(entrants)
    return redirect(list_check)


def _entrants_from(
    files: "list[UploadedFile[bytes]]", terms: Terms, registry: PackRegistry
) -> Iterator[Entrant]:
    """Each PDF has a time limit of its own, and many slow ones must not hold the request for long either."""
    deadline = monotonic() + _MOST_SECONDS
    for file in files:
        source = clean_line(file.name or "")
        if monotonic() < deadline:
            yield entrant(source, file.read(MAX_FILE_BYTES + 1), terms, registry)
        else:
            cause = f"the files before it took the limit of {_MOST_SECONDS} seconds to read"
            yield Entrant(source=source, error=f"{cause}; check it again in a smaller batch")


def _kept(request: HttpRequest) -> QuerySet[ListCheck]:
    return ListCheck.objects.filter(player=player_id(request))


def _own(request: HttpRequest, slug: str) -> ListCheck:
    if list_check := _kept(request).filter(slug=slug).first():
        return list_check
    raise Http404("These lists were deleted, or were handed in from another browser.")


def _rows(list_check: ListCheck) -> list[Row]:
    return [Row.of(each) for each in list_check.entrants.defer("pdf")]


def _download(content: bytes | str, content_type: str, name: str) -> HttpResponse:
    response = HttpResponse(content, content_type=content_type)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


@require_http_methods(["GET", "HEAD", "POST"])
def table(request: HttpRequest, slug: str) -> HttpResponse:
    list_check = _own(request, slug)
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
    return redirect(f"{list_check.get_absolute_url()}#list-{found.pk}")


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    list_check = _own(request, slug)
    if request.method == "POST":
        list_check.delete()
        messages.success(request, "The lists were deleted.")
        return redirect("tournament")
    context = {"list_check": list_check, "count": list_check.entrants.count()}
    return render(request, "tournaments/delete.html", context)


@require_safe
def table_csv(request: HttpRequest, slug: str) -> HttpResponse:
    return _download(table_as_csv(_rows(_own(request, slug))), "text/csv; charset=utf-8", "tournament.csv")


def _paper(request: HttpRequest) -> str:
    paper = request.GET.get("paper", "")
    return paper if paper in PAPERS else usual_paper(request)


@require_safe
def progress(request: HttpRequest, slug: str) -> HttpResponse:
    """Each request prints one more sheet, so the work needs no thread and other players get a turn."""
    list_check, paper, error = _own(request, slug), _paper(request), ""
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
    list_check, paper = _own(request, slug), _paper(request)
    readable = list_check.entrants.exclude(document="")
    if not readable.exists() or readable.exclude(paper=paper).exists():
        return redirect(f"{reverse('tournament-progress', args=[slug])}?paper={paper}")
    try:
        return _download(bound_pdf(map(_chapter, readable)), "application/pdf", "tournament.pdf")
    except PrintError as error:
        return render(request, "error.html", {"heading": "No PDF just now", "cause": error}, status=503)


def _chapter(each: Entrant) -> tuple[str, bytes]:
    sheet = Row.of(each).sheet
    return sheet.name if sheet else "", bytes(each.pdf or b"")
