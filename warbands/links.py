"""Absolute links and who can open them, and the link back to the page that sent a form."""

import ipaddress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.safestring import SafeString, mark_safe

Reach = Literal["computer", "network", "anywhere"]
_NETWORK_SUFFIXES = (".local", ".lan", ".home", ".home.arpa", ".internal")


@dataclass(frozen=True)
class Link:
    url: str

    @property
    def reach(self) -> Reach:
        host = urlsplit(self.url).hostname or ""
        try:
            address = ipaddress.ip_address(host)
        except ValueError:
            if host == "localhost" or host.endswith(".localhost"):
                return "computer"
            return "network" if "." not in host or host.endswith(_NETWORK_SUFFIXES) else "anywhere"
        if address.is_loopback or address.is_unspecified:
            return "computer"
        return "anywhere" if address.is_global else "network"

    @property
    def on_network(self) -> "Link | None":
        """A local link by this computer's network address instead, if the server listens there."""
        if self.reach == "computer" and settings.NETWORK_URL:
            return Link(settings.NETWORK_URL + urlsplit(self.url).path)
        return None

    @property
    def qr_code(self) -> SafeString | None:
        """An inline SVG, unless no other device could open the link."""
        if self.reach == "computer":
            return None
        code = segno.make(self.url, error="m", micro=False)
        return mark_safe(
            code.svg_inline(omitsize=True, light="#fff", border=2, svgclass="qr", title="QR code")
        )


def link_to(request: HttpRequest, path: str) -> Link:
    return Link(settings.BASE_URL + path if settings.BASE_URL else request.build_absolute_uri(path))


def is_own_path(path: str) -> bool:
    return path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)


def redirect_to_next(request: HttpRequest, otherwise: str) -> HttpResponse:
    """To the page that the form names as `next`, if that is on this site."""
    path = request.POST.get("next", "")
    return redirect(path if is_own_path(path) else otherwise)
