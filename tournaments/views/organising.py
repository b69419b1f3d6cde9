"""A tournament's name, deadline and links, its log, and deleting it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from armoury.installed import current_registry
from events.changes import publication
from events.forms import RulesForm
from tournaments.models import Tournament
from tournaments.pages import as_organiser, as_organiser_unlocked, render_tournament, saving
from tournaments.running import organisers, terms
from tournaments.running.forms import DetailsForm
from warbands.access import player_id
from warbands.access_links import one_tap_link
from warbands.commands import Command, CommandForm, parse_command
from warbands.links import Link, link_to
from warbands.packs import registry_of

_LINES_PER_PAGE = 100


@require_http_methods(["GET", "HEAD", "POST"])
@as_organiser_unlocked
def organise(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if request.method == "POST":
        return parse_command(COMMANDS, request.POST).run(request, tournament) or redirect(request.path)
    return _render(request, tournament, DetailsForm(None, tournament))


def _join_link(request: HttpRequest, tournament: Tournament) -> Link:
    return link_to(request, reverse("tournament-join-link", args=[tournament.join_token]))


def _render(request: HttpRequest, tournament: Tournament, details: DetailsForm) -> HttpResponse:
    return render_tournament(
        request,
        tournament,
        "organise",
        422 if details.errors else 200,
        details=details,
        join_link=_join_link(request, tournament),
        organiser_link=link_to(request, reverse("tournament-organiser", args=[tournament.organiser_token])),
    )


def _save(request: HttpRequest, tournament: Tournament) -> HttpResponse | None:
    """The form is built here, since it merges what was posted with the tournament as it is now."""
    if not (details := DetailsForm(request.POST, tournament)).is_valid():
        return _render(request, tournament, details)
    rewriting = terms.renaming(tournament, details.cleaned_data["name"])
    with saving(request, tournament) as present:
        terms.change_details(present, rewriting, **details.cleaned_data)
    messages.info(request, "Saved.")
    return None


def _replace_join_link(request: HttpRequest, tournament: Tournament) -> None:
    with saving(request, tournament) as present:
        organisers.replace_join_link(present)
    messages.info(request, "Replaced. The players keep their places, but old posters no longer work.")


def _replace_organiser_link(request: HttpRequest, tournament: Tournament) -> None:
    with saving(request, tournament) as present:
        organisers.remove_other_organisers(present, player_id(request))
    messages.info(request, "Replaced. You are now the only organiser, and unused links to places are void.")


COMMANDS: dict[str, Command[HttpResponse | None]] = {
    "save": Command(CommandForm, _save),
    "new-join-link": Command(CommandForm, _replace_join_link),
    "new-organiser-link": Command(CommandForm, _replace_organiser_link),
}


@require_http_methods(["GET", "HEAD", "POST"])
@as_organiser_unlocked
def rules(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form, change = RulesForm(registry_of(request), request.POST or None, tournament.rules), None
    if form.is_valid():
        change = terms.preview_of(tournament, form.rules)
        if change.is_accepted(request.POST):
            rewriting = publication(change, current_registry())
            with saving(request, tournament) as present:
                terms.change_rules(present, change, rewriting)
            messages.info(request, "Published." if change.changes else "The rules are as they were.")
            return redirect("tournament-organise", tournament.slug)
    status = 422 if form.errors else 200
    return render_tournament(request, tournament, "rules", status, form=form, change=change)


@require_safe
@as_organiser
def poster(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    return render_tournament(request, tournament, "poster", join_link=_join_link(request, tournament))


@require_safe
@as_organiser
def log(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    lines = Paginator(tournament.log.order_by("-pk"), _LINES_PER_PAGE).get_page(request.GET.get("page"))
    return render_tournament(request, tournament, "log", lines=lines)


@require_http_methods(["GET", "HEAD", "POST"])
@as_organiser_unlocked
def delete(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if request.method != "POST":
        return render_tournament(request, tournament, "delete_event")
    rewriting = terms.releasing(tournament)
    with saving(request, tournament) as present:
        terms.delete(present, rewriting)
    messages.info(request, f"Deleted {tournament}.")
    return redirect("tournaments")


@one_tap_link(organisers.admit)
def tournament_organiser_link(token: str) -> Tournament:
    return get_object_or_404(Tournament, organiser_token=token)
