"""What every page of a tournament is rendered with."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tournaments import access
from tournaments.models import Tournament


def render_tournament(
    request: HttpRequest, tournament: Tournament, page: str, status: int = 200, **context: Any
) -> HttpResponse:
    """`page` names a template in tournaments/ that extends tournaments/base.html."""
    shared = {"tournament": tournament, "is_organiser": access.is_organiser(request, tournament)}
    return render(request, f"tournaments/{page}.html", shared | context, status=status)
