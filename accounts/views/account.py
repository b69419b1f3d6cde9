"""The account's own page, its export and its deletion."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from accounts.erasing import delete_account, deletion_plan_for
from accounts.exporting import export_of
from accounts.forms import ConfirmForm, EmailForm
from accounts.models import Account
from accounts.rendering import posted, render_page
from accounts.sessions import clear_browser_cache, with_account
from armoury.installed import current_registry
from campaigns.leagues.membership import leagues_of
from warbands.access import warbands_of
from warbands.models import Warband
from warbands.revisions import sheet_of


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@with_account
def overview(request: HttpRequest, account: Account) -> HttpResponse:
    user = account.user
    # An address can still be removed after the server has stopped sending mail.
    form = EmailForm(user, posted(request)) if settings.CAN_SEND_EMAIL or user.email else None
    if form and form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.info(request, "Saved." if user.email else "Your account now has no e-mail address.")
        return redirect("account")
    counts = {
        "warbands": warbands_of(request).filter(deleted_at=None).count(),
        "packs": account.player.packs.count(),
        "leagues": leagues_of(request).count(),
    }
    return render_page(request, "account", form, account=account, counts=counts)


@require_safe
@with_account
def export(request: HttpRequest, account: Account) -> FileResponse:
    name = f"firestep-account-{timezone.now():%Y-%m-%d}.zip"
    return FileResponse(export_of(account), as_attachment=True, filename=name, content_type="application/zip")


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@with_account
def delete(request: HttpRequest, account: Account) -> HttpResponse:
    form = ConfirmForm(account.user, posted(request))
    if form.is_valid():
        delete_account(account)
        logout(request)
        messages.info(request, "Your account is deleted.", extra_tags="discards-unsent")
        return clear_browser_cache(redirect("home"))
    plan = deletion_plan_for(account.player)
    names = {
        "erased": _names(plan.own_warbands),
        "seated": _names(plan.seated),
        "shared": _names(plan.shared_warbands),
    }
    has_packs = account.player.own_packs.exists()
    return render_page(request, "delete", form, account=account, plan=plan, has_packs=has_packs, **names)


def _names(warbands: list[Warband]) -> list[str]:
    registry = current_registry()
    return [sheet_of(each.latest, registry).name for each in warbands]
