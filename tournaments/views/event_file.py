"""Downloading a tournament as one file, and importing such a file."""

import hashlib

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst
from django.views.decorators.http import require_http_methods, require_safe

from armoury import names
from rosters.downloads import named_file
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from tournaments import access
from tournaments.event_file.reading import EventImport
from tournaments.event_file.writing import event_file
from tournaments.models import Tournament
from warbands.access import player_of
from warbands.models import new_token


@require_safe
def download(request: HttpRequest, slug: str) -> HttpResponse:
    tournament = access.public(slug)
    access.require_organiser(request, tournament)
    name = f"{names.slug(tournament.name)[:60] or 'tournament'}.json"
    return named_file(event_file(tournament), "application/json", name)


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    context = {"attempt": new_token(), "error": ""}
    if request.method == "POST":
        try:
            return redirect("tournament-organise", _imported(request).slug)
        except UnreadableError as error:
            context["error"] = f"Nothing was imported: {error}"
    return render(request, "tournaments/import.html", context, status=422 if context["error"] else 200)


def _imported(request: HttpRequest) -> Tournament:
    if not (files := request.FILES.getlist("file")):
        raise UnreadableError("no file was chosen")
    data = files[0].read(MAX_FILE_BYTES + 1)
    read = EventImport(request, data)
    # A second tap on the same page sends the same attempt and file, and so arrives at the same slug.
    attempt = (player_of(request).pk, request.POST.get("attempt") or new_token(), data)
    tournament = read.save(hashlib.sha256(repr(attempt).encode()).hexdigest()[:12])
    messages.success(
        request, "Imported. Its links are new; under Players, each player has one to their place."
    )
    for remark in read.remarks:
        messages.warning(request, capfirst(remark))
    return tournament
