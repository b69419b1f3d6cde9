"""Signing up, in and out."""

from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from accounts import sessions
from accounts.forms import NAME_TAKEN, SignInForm, SignUpForm
from accounts.rendering import posted, render_page
from warbands.access import is_signed_in, warbands_of
from warbands.sessions.cookies import set_session_cookie


def _held(request: HttpRequest) -> int:
    return warbands_of(request).filter(deleted_at=None).count()


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@never_cache
def sign_up(request: HttpRequest) -> HttpResponse:
    if sessions.account_of(request):
        return redirect("account")
    form = SignUpForm(posted(request))
    if form.is_valid():
        # Hashing is slow, so it is done before the transaction begins.
        user = form.save(commit=False)
        try:
            with transaction.atomic():
                user.save()
                sessions.open_account(user)
        except IntegrityError:
            form.add_error("username", NAME_TAKEN)
        else:
            sessions.sign_in(request, user)
            messages.info(
                request, f"You are signed in as {user.username}. Sign in on any device to see your warbands."
            )
            return redirect("home")
    return render_page(request, "sign_up", form, held=_held(request))


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    if sessions.account_of(request):
        return redirect("account")
    form = SignInForm(request, posted(request))
    if not form.is_valid():
        return render_page(request, "sign_in", form, held=_held(request))
    sessions.sign_in(request, user := form.get_user())
    messages.info(request, f"You are signed in as {user.username}.")
    onward = request.GET.get("next", "")
    is_ours = (
        onward.startswith("/") and onward.isprintable() and url_has_allowed_host_and_scheme(onward, None)
    )
    return HttpResponseRedirect(onward) if is_ours else redirect("home")


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    response = redirect("home")
    # From a stale tab, it must not cost the browser what it has built since without an account.
    if is_signed_in(request):
        # Once the cookie no longer names the player, not even a restore can rebuild the session from it.
        set_session_cookie(response, request.session.session_key or "", player="")
        sessions.sign_out(request)
        sessions.clear_browser_cache(response)
        text = "You are signed out. Your warbands are safe in your account."
        messages.info(request, text, extra_tags="discards-unsent")
    return response
