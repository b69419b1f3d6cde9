"""What the pages of a tournament share: their context, and how an organiser's are guarded."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tournaments import access
from tournaments.models import Tournament
from tournaments.running.forms import first_error
from warbands.commands import Command, parse_command
from warbands.edits import EditError


class _TermsChangedError(Exception):
    """Another organiser has changed the tournament's terms since a view read them."""


def render_tournament(
    request: HttpRequest, tournament: Tournament, page: str, status: int = 200, **context: Any
) -> HttpResponse:
    """`page` names a template in tournaments/ that extends tournaments/base.html."""
    shared = {"tournament": tournament, "is_organiser": access.is_organiser(request, tournament)}
    return render(request, f"tournaments/{page}.html", shared | context, status=status)


def as_organiser(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives a view its tournament. A POST is checked and saved under the lock."""

    @as_organiser_unlocked
    @wraps(view)
    def guarded(request: HttpRequest, tournament: Tournament, **parts: Any) -> HttpResponse:
        is_post = request.method == "POST"
        with saving(request, tournament) if is_post else nullcontext(tournament) as present:
            return view(request, present, **parts)

    return guarded


def as_organiser_unlocked(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view that does slow work first, and then takes the lock itself with `saving`.

    If the view raises EditError, nothing is saved and the page comes back with the cause.
    """

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **parts: Any) -> HttpResponse:
        while True:
            access.require_organiser(request, tournament := access.public(slug))
            try:
                return view(request, tournament, **parts)
            except _TermsChangedError:
                continue
            except EditError as error:
                if request.method != "POST":  # A redirect to the same page would never end.
                    raise
                messages.error(request, str(error))
                return redirect(request.get_full_path())

    return guarded


@contextmanager
def saving(request: HttpRequest, tournament: Tournament) -> Iterator[Tournament]:
    """Takes the lock. If the tournament's terms have changed since the view began, the view starts again."""
    with access.locked(tournament.slug) as present:
        access.require_organiser(request, present)
        if present.terms != tournament.terms:
            raise _TermsChangedError
        yield present


def run_command(table: Mapping[str, Command[None]], request: HttpRequest, *subjects: Any) -> None:
    command = parse_command(table, request.POST)
    if not command.form.is_valid():
        raise EditError(first_error(command.form))
    command.run(request, *subjects)


def is_on_show(request: HttpRequest, version: str) -> bool:
    """An open page asks again and again with the version that it shows, and is sent 204 while that holds."""
    return request.headers.get("Firestep-Shown") == version
