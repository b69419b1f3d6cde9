"""What the pages of a tournament share: their context, and how an organiser's are guarded."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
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


def render_tournament(
    request: HttpRequest, tournament: Tournament, page: str, status: int = 200, **context: Any
) -> HttpResponse:
    """`page` names a template in tournaments/ that extends tournaments/base.html."""
    shared = {"tournament": tournament, "is_organiser": access.is_organiser(request, tournament)}
    return render(request, f"tournaments/{page}.html", shared | context, status=status)


def as_organiser(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives a view its tournament. A POST is checked and saved under the lock.

    If the view raises EditError, nothing is saved and the page comes back with the cause.
    """

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **parts: Any) -> HttpResponse:
        is_post = request.method == "POST"
        try:
            with access.locked(slug) if is_post else nullcontext(access.public(slug)) as tournament:
                access.require_organiser(request, tournament)
                return view(request, tournament, **parts)
        except EditError as error:
            if not is_post:  # A redirect to the same page would never end.
                raise
            messages.error(request, str(error))
            return redirect(request.get_full_path())

    return guarded


def run_command(table: Mapping[str, Command[None]], request: HttpRequest, *subjects: Any) -> None:
    command = parse_command(table, request.POST)
    if not command.form.is_valid():
        raise EditError(first_error(command.form))
    command.run(request, *subjects)


def is_on_show(request: HttpRequest, version: str) -> bool:
    """An open page asks again and again with the version that it shows, and is sent 204 while that holds."""
    return request.headers.get("Firestep-Shown") == version
