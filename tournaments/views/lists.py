"""A tournament's lists. Until they are revealed, each is for its player and the organisers alone."""

from collections import Counter

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from armoury.names import joined
from rosters.downloads import named_file
from rosters.forms import usual_paper
from tournaments import access
from tournaments.handing_in import add_lists, edition_of, replace_list, reveal_lists, why_closed
from tournaments.lists.forms import AddListsForm, ListsForm, ReplaceListForm
from tournaments.lists.marking import mark_as_note
from tournaments.lists.pages import pdf_response, progress_page, sheet_context
from tournaments.lists.reading import ReadList, read_lists
from tournaments.lists.rows import Row, row_of, rows_of
from tournaments.lists.spreadsheet import table_as_csv
from tournaments.models import Participant, Tournament
from tournaments.pages import render_tournament
from warbands.access import player_id
from warbands.edits import EditError
from warbands.errors import NotFoundError


@require_http_methods(["GET", "HEAD", "POST"])
def table(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = _organised(request, slug) if request.method == "POST" else access.public(slug)
    form = AddListsForm(request.POST, request.FILES.getlist("files"))
    if form.is_valid():
        return _add(request, tournament, form)
    rows, own = _rows(tournament), access.own_participant(request, tournament)
    sees_all = tournament.lists_are_revealed or access.is_organiser(request, tournament)
    return render_tournament(
        request,
        tournament,
        "lists",
        status=422 if form.errors else 200,
        rows=rows,
        own=own,
        is_closed=bool(why_closed(tournament, own)),
        sees_all=sees_all,
        handed_in=sum(bool(row.stored.document) for row in rows),
        counts=Counter(row.verdict for row in rows) if sees_all else None,
        form=form,
        paper=usual_paper(request),
    )


def _add(request: HttpRequest, tournament: Tournament, form: AddListsForm) -> HttpResponse:
    name, may_replace = form.cleaned_data["name"], form.cleaned_data["replace"]
    added, refusals = add_lists(tournament, _read(request, tournament, form), name, may_replace=may_replace)
    if added:
        messages.success(request, f"Handed in for {joined(added)}.")
    for refusal in refusals:
        messages.error(request, refusal)
    return redirect("tournament-lists", tournament.slug)


@require_http_methods(["GET", "HEAD", "POST"])
def one_list(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    tournament = _organised(request, slug) if request.method == "POST" else access.public(slug)
    participant = _participant(tournament, key)
    is_insider = participant.player_id == player_id(request) or access.is_organiser(request, tournament)
    if not (is_insider or tournament.lists_are_revealed):
        raise PermissionDenied("The lists are hidden until the organiser reveals them.")
    form = ReplaceListForm(request.POST, request.FILES.getlist("files"))
    if form.is_valid():
        try:
            replace_list(participant, _read(request, tournament, form)[0], request.POST.get("seen", ""))
        except EditError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"Handed in for {participant}.")
            return redirect("tournament-list", slug, key)
    context = sheet_context(row_of(tournament, participant)) | {"form": form, "is_insider": is_insider}
    return render_tournament(request, tournament, "list", 422 if form.errors else 200, **context)


@require_POST
def reveal(request: HttpRequest, slug: str) -> HttpResponse:
    with access.locked(slug) as tournament:
        access.require_organiser(request, tournament)
        reveal_lists(tournament, are_revealed=request.POST.get("do") == "reveal")
    return redirect("tournament-lists", slug)


@require_POST
def mark(request: HttpRequest, slug: str) -> HttpResponse:
    key, _, line = request.POST.get("note", "").partition(" ")
    with access.locked(slug) as tournament:
        access.require_organiser(request, tournament)
        try:
            mark_as_note(_participant(tournament, key), line)
        except EditError as error:
            messages.error(request, str(error))
            return redirect("tournament-lists", slug)
    return redirect(reverse("tournament-lists", args=[slug], fragment=f"list-{key}"))


@require_safe
def table_csv(request: HttpRequest, slug: str) -> HttpResponse:
    text = table_as_csv(_rows(_organised(request, slug)), names_players=True)
    return named_file(text, "text/csv; charset=utf-8", "lists.csv")


@require_safe
def progress(request: HttpRequest, slug: str) -> HttpResponse:
    urls = (reverse(name, args=[slug]) for name in ("tournament-lists", "tournament-lists-pdf"))
    return progress_page(request, _rows(_organised(request, slug)), *urls)


@require_safe
def sheets(request: HttpRequest, slug: str) -> HttpResponse:
    rows = _rows(_organised(request, slug))
    return pdf_response(request, rows, reverse("tournament-lists-progress", args=[slug]), "lists.pdf")


def _organised(request: HttpRequest, slug: str) -> Tournament:
    tournament = access.public(slug)
    access.require_organiser(request, tournament)
    return tournament


def _participant(tournament: Tournament, key: str) -> Participant:
    if participant := tournament.participants.defer("pdf").filter(key=key).first():
        return participant
    raise NotFoundError("That player is not in this tournament.")


def _rows(tournament: Tournament) -> list[Row]:
    return sorted(rows_of(tournament), key=lambda row: row.player_name.casefold())


def _read(request: HttpRequest, tournament: Tournament, form: ListsForm) -> list[ReadList]:
    return read_lists(request, form.uploads, form.links, edition_of(tournament))
