"""Learning the visitor's address and scheme from a trusted proxy. Waitress alone trusts just one address."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

Address = IPv4Address | IPv6Address
Networks = Sequence[IPv4Network | IPv6Network]


def behind_proxies(application: WSGIApplication, trusted: Networks) -> WSGIApplication:
    def proxied(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        hops = environ.pop("HTTP_X_FORWARDED_FOR", "").split(",")
        scheme = environ.pop("HTTP_X_FORWARDED_PROTO", "").rpartition(",")[2].strip().lower()
        peer = _address(environ.get("REMOTE_ADDR", ""))
        if peer and any(peer in network for network in trusted):
            environ["REMOTE_ADDR"] = environ["REMOTE_HOST"] = str(_client(peer, hops, trusted))
            if scheme in ("http", "https"):
                environ["wsgi.url_scheme"] = scheme
        return application(environ, start_response)

    return proxied


def _client(peer: Address, hops: list[str], trusted: Networks) -> Address:
    """Each proxy appends its caller, so anything before the last untrusted address may be forged."""
    for hop in map(_address, reversed(hops)):
        if hop is None:
            break
        peer = hop
        # With `*`, only the nearest proxy is trusted.
        if not any(hop in network for network in trusted if network.prefixlen):
            break
    return peer


def _address(text: str) -> Address | None:
    text = text.strip()
    # Some proxies add the port.
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
