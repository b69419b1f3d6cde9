"""The mail that resets a password."""

import logging
from contextlib import suppress

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMessage, get_connection
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

logger = logging.getLogger(__name__)


class MailServerError(Exception):
    """Raised alike whether or not an account has the address."""


def send_reset_links(request: HttpRequest, address: str) -> None:
    """One mail, however many accounts have the address."""
    users = User.objects.filter(email=address, is_active=True, account__isnull=False).order_by("pk")
    site = _site(request)
    links = [(user.username, site + reset_path(user)) for user in users]
    # It connects for an unknown address too: otherwise a failure would tell which addresses are known.
    try:
        connection = get_connection()
        connection.open()
    except (OSError, ValueError) as error:
        logger.error("The mail server cannot be used: %r", error)
        raise MailServerError from error
    try:
        if links:
            context = {"links": links, "hours": settings.PASSWORD_RESET_TIMEOUT // 3600}
            body = render_to_string("accounts/reset_mail.txt", context)
            EmailMessage("Reset your Firestep password", body, to=[address], connection=connection).send()
    except (OSError, ValueError) as error:
        # Only a known address gets this far, so the page must not show it.
        logger.error("The mail server did not take a password reset: %r", error)
    with suppress(OSError):
        connection.close()


def _site(request: HttpRequest) -> str:
    """On a network the server answers to any name, and whoever asks for the mail must not choose it."""
    if configured := settings.BASE_URL or settings.NETWORK_URL:
        return str(configured)
    if "*" in settings.ALLOWED_HOSTS:
        logger.error("A password reset needs FIRESTEP_BASE_URL for its link.")
        raise MailServerError
    return request.build_absolute_uri("/").removesuffix("/")


def reset_path(user: User) -> str:
    secret = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return reverse("password-reset-confirm", args=secret)
