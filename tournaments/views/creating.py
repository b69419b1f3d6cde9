"""The list of a player's tournaments, and making a new one."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from events.forms import RulesForm
from tournaments.models import Tournament
from tournaments.running.forms import DetailsForm
from tournaments.running.organisers import tournaments_of
from warbands.access import player_id, player_of
from warbands.document import EventRules
from warbands.models import Player
from warbands.packs import registry_of
from warbands.players import lock_players


@require_http_methods(["GET", "HEAD", "POST"])
def tournaments(request: HttpRequest) -> HttpResponse:
    data = request.POST or None
    details, rules_form = DetailsForm(data), RulesForm(registry_of(request), data, None)
    if details.is_valid() and rules_form.is_valid():
        created = _create(player_of(request), details.cleaned_data, rules_form.rules)
        return redirect("tournament-organise", created.slug)
    own = tournaments_of(player_id(request)).order_by("-pk")
    context = {"details": details, "rules_form": rules_form, "tournaments": own}
    return render(request, "tournaments/index.html", context, status=422 if data else 200)


@transaction.atomic
def _create(player: Player, details: dict[str, Any], rules: EventRules) -> Tournament:
    lock_players(player.pk)
    for unused in Tournament.objects.filter(organisers__player=player, participants=None, **details):
        if unused.rules == rules:  # The request was repeated.
            return unused
    created = Tournament.objects.create(stated_rules=rules.model_dump(mode="json"), **details)
    created.organisers.create(player=player)
    return created
