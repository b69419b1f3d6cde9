"""How a step of the joining sequence is rendered, and how the sequence ends."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html

from events.joining import Entrance
from warbands.access import is_signed_in


def render_step(entrance: Entrance, template: str, status: int = 200, **context: Any) -> HttpResponse:
    edition = entrance.edition
    shared = {
        "entrance": entrance,
        "event": entrance.event,
        "edition": edition,
        "words": edition.ruleset.words,
    }
    return render(entrance.request, template, shared | context, status=status)


def welcome(entrance: Entrance, name: str, news: str) -> HttpResponse:
    """To the event's page. A player who could lose their place with their cookies is told how not to."""
    request = entrance.request
    request.session["player_name"] = name
    if not (request.session.get("has_recovery_link") or is_signed_in(request)):
        nudge = '{} Your place is tied to this browser, so <a href="{}">keep your recovery link</a>.'
        news = format_html(nudge, news, reverse("recovery"))
    messages.info(request, news)
    return redirect(entrance.url)
