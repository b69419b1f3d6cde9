"""One link that brings back all of a browser's warbands."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from warbands.access import account_player, become, player_id, warbands_of
from warbands.links import link_to
from warbands.models import Player, new_token
from warbands.players import absorb, bring_along, lock_players, replace_links, shut_out
from warbands.sessions.store import session_of

_SHUT_OUT = "This browser was shut out when its recovery link was replaced. Open the new link to get back in."


class ReplaceForm(forms.Form):
    keeps_links = forms.BooleanField(required=False)


@require_http_methods(["GET", "HEAD", "POST"])
def recovery(request: HttpRequest) -> HttpResponse:
    if account_player(request):
        return render(request, "warbands/recovery.html")
    form = ReplaceForm(request.POST)
    if request.method == "POST" and form.is_valid() and _replace(request, **form.cleaned_data):
        messages.info(request, "Replaced. Every other browser is shut out. Save the new link.")
        return redirect("recovery")
    player = Player.objects.filter(pk=player_id(request)).first()
    # Asked after the link is read, or a request that was already under way could show the new one.
    if player is None or session_of(request).has_ended():
        return render(request, "warbands/recovery.html")
    request.session.setdefault("has_recovery_link", True)
    link = link_to(request, reverse("recover", args=[player.recovery_token]))
    return render(request, "warbands/recovery.html", {"link": link, "form": ReplaceForm()})


@transaction.atomic
def _replace(request: HttpRequest, keeps_links: bool) -> bool:
    session = session_of(request)
    player = Player.objects.select_for_update().filter(pk=player_id(request)).first()
    if player is None or session.has_ended():
        return False
    Player.objects.filter(pk=player.pk).update(recovery_token=new_token())
    shut_out(player.pk, _SHUT_OUT, sparing=session.session_key)
    if not keeps_links:
        replace_links(player)
    session["has_recovery_link"] = True
    session.begin_successor()
    return True


@require_http_methods(["GET", "HEAD", "POST"])
def recover_warbands(request: HttpRequest, token: str) -> HttpResponse:
    """It asks first: otherwise a link from a stranger would hand them this browser's warbands."""
    account, player = account_player(request), get_object_or_404(Player, recovery_token=token)
    if request.method == "POST":
        with transaction.atomic():
            lock_players(player.pk, player_id(request))
            # The link may have been replaced while this waited for the lock.
            player = get_object_or_404(Player, recovery_token=token)
            if account:
                absorb(player.pk, account)
            else:
                bring_along(dict(request.session.items()), player)
                request.session["has_recovery_link"] = True
                become(request, player)
        messages.info(
            request, "Those warbands are now in your account." if account else "Your warbands are back."
        )
        return redirect("home")
    context = {
        "count": player.access.filter(warband__deleted_at=None).count(),
        "has_others": warbands_of(request).exclude(access__player=player).exists(),
    }
    return render(request, "warbands/recover.html", context)
