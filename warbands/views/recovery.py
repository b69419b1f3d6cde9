"""One link that brings back all of a browser's warbands."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from warbands.access import absorb, account_keeper, keeper_id, keeper_of, recover, warbands_of
from warbands.addresses import link_to
from warbands.models import Keeper, new_token


@require_http_methods(["GET", "HEAD", "POST"])
def recovery(request: HttpRequest) -> HttpResponse:
    if account_keeper(request) or not Keeper.objects.filter(pk=keeper_id(request)).exists():
        return render(request, "warbands/recovery.html")
    keeper = keeper_of(request)
    if request.method == "POST":
        keeper.recovery_token = new_token()
        keeper.save(update_fields=["recovery_token"])
        messages.info(request, "Replaced. The old recovery link no longer works.")
        return redirect("recovery")
    request.session["has_recovery_link"] = True
    link = link_to(request, reverse("recover", args=[keeper.recovery_token]))
    return render(request, "warbands/recovery.html", {"link": link})


@require_http_methods(["GET", "HEAD", "POST"])
def recover_warbands(request: HttpRequest, token: str) -> HttpResponse:
    """It asks first: otherwise a link from a stranger would hand them this browser's warbands."""
    keeper = get_object_or_404(Keeper, recovery_token=token)
    account = account_keeper(request)
    if request.method == "POST" and account:
        absorb(keeper.pk, account)
        messages.info(request, "Those warbands are now in your account.")
        return redirect("home")
    if request.method == "POST":
        recover(request, keeper)
        request.session["has_recovery_link"] = True
        messages.info(request, "Your warbands are back.")
        return redirect("home")
    context = {
        "count": keeper.access.filter(warband__deleted_at=None).count(),
        "has_others": warbands_of(request).exclude(access__keeper=keeper).exists(),
    }
    return render(request, "warbands/recover.html", context)
