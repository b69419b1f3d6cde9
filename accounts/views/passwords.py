"""Changing a password, and resetting one by mail."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from accounts.forms import ChangePasswordForm, NewPasswordForm, ResetForm
from accounts.mail import MailServerError, send_reset_links
from accounts.models import Account
from accounts.rendering import posted, render_page
from accounts.sessions import sign_in, with_account
from warbands.access import is_signed_in


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@with_account
def change(request: HttpRequest, account: Account) -> HttpResponse:
    form = ChangePasswordForm(account.user, posted(request))
    if not form.is_valid():
        return render_page(request, "password_change", form, account=account)
    user = form.save(commit=False)
    with transaction.atomic():
        user.save(update_fields=["password"])
        sign_in(request, user)
    messages.info(request, "Your password is changed, and every other browser is signed out.")
    return redirect("account")


@require_http_methods(["GET", "HEAD", "POST"])
def reset(request: HttpRequest) -> HttpResponse:
    if not settings.CAN_SEND_EMAIL:
        return render_page(request, "no_mail")
    form = ResetForm(posted(request))
    if not form.is_valid():
        return render_page(request, "password_reset", form)
    try:
        send_reset_links(request, form.cleaned_data["email"])
    except MailServerError:
        context = {
            "heading": "No mail was sent",
            "cause": "Firestep could not use its mail server. Try again later, or ask whoever runs this site "
            "to set a new password for you.",
            "way_out": (request.path, "Try again"),
        }
        return render(request, "error.html", context, status=503)
    return redirect("password-reset-sent")


@require_safe
def reset_sent(request: HttpRequest) -> HttpResponse:
    return render_page(request, "password_reset_sent" if settings.CAN_SEND_EMAIL else "no_mail")


class ResetConfirmView(PasswordResetConfirmView):
    http_method_names = ["get", "head", "post"]
    form_class = NewPasswordForm
    success_url = reverse_lazy("sign-in")

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and Account.objects.filter(user=user.pk).exists() else None

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        # A browser that is signed in to another account would be sent past the sign-in page.
        if is_signed_in(self.request):
            self.request.session.flush()
        messages.info(self.request, "Your password is set, and every browser is signed out. Sign in with it.")
        return response

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if self.validlink:
            return render_page(
                self.request, "password_reset_confirm", context["form"], account=context["form"].user.account
            )
        response = render_page(self.request, "password_reset_gone" if settings.CAN_SEND_EMAIL else "no_mail")
        response.status_code = 404
        return response
