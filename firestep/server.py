"""`firestep serve`. It opens its sockets before Django is set up, because the settings depend on them."""

import argparse
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from ipaddress import ip_address

import ifaddr
from django.conf import settings
from django.core.management import CommandError
from waitress.server import create_server

from firestep.databases import place_of_data

# This is longer than an edit waits for the database's lock.
_SHUTDOWN_SECONDS = 25
_MOST_CONNECTIONS = 2000


def serve(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="firestep serve")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves phones on the same network too")
    parser.add_argument("--port", type=_port, default=8000, help="default: 8000; 0 picks a free one")
    parser.add_argument("--no-browser", action="store_true", help="do not open the browser")
    options = parser.parse_args(argv)

    sockets = _listen(options.host, options.port)
    url = _configure_hosts(options.host, *sockets[0].getsockname()[:2])
    from firestep.wsgi import application  # This sets Django up, which the imports below need.
    from rosters.formats.decode import MAX_FILE_BYTES
    from rosters.printing.queue import MOST_WAITING
    from warbands.encoding import limits as picture_limits

    server = create_server(
        application,
        sockets=sockets,
        threads=MOST_WAITING + picture_limits.MAX_WAITING + 4,
        connection_limit=_connection_limit(),
        asyncore_use_poll=True,
        # Files somewhat past the limit reach the app, which explains; waitress just cuts off the rest.
        max_request_body_size=12 * MAX_FILE_BYTES,
        clear_untrusted_proxy_headers=False,  # proxies.py decides whether to trust them.
        ident="Firestep",
    )
    # A shell's background job would otherwise ignore SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    print(f"Firestep is at {url}/")
    if settings.NETWORK_URL:
        print(f"On this network it is at {settings.NETWORK_URL}/")
    if settings.BASE_URL:
        print(f"Links use {settings.BASE_URL}/")
    print(f"Data is kept in {place_of_data()}. Ctrl-C stops the server.", flush=True)
    if not options.no_browser:
        threading.Thread(target=webbrowser.open, args=[f"{url}/"], daemon=True).start()
    server.run()
    # Waitress has given the requests in flight five seconds, which a slow one may outlast.
    server.task_dispatcher.shutdown(timeout=_SHUTDOWN_SECONDS)


def _connection_limit() -> int:
    """A browser keeps up to six open, and past the limit a newcomer waits minutes for one to be closed."""
    if sys.platform == "win32":  # Python can watch only 512 sockets there.
        return 500
    import resource  # Windows lacks this module.

    files, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = max(files, min(2 * _MOST_CONNECTIONS, most_files))
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, most_files))
    # A connection may also need a file, for a large body.
    return min(_MOST_CONNECTIONS, files // 2)


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 65536):
        raise argparse.ArgumentTypeError(f"'{text}' is not a port number from 0 to 65535")
    return int(text)


def _listen(host: str, port: int) -> list[socket.socket]:
    """A name such as localhost may have several addresses, and `::` stands for the IPv4 ones too."""
    sockets: list[socket.socket] = []
    try:
        found = socket.getaddrinfo(host or "0.0.0.0", port, type=socket.SOCK_STREAM)
        for family, *_, (ip, _, *scope) in dict.fromkeys(found):
            address = (ip, port, *scope)
            sockets.append(socket.create_server(address, family=family, dualstack_ipv6=ip == "::"))
            port = sockets[0].getsockname()[1]
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CommandError(f"cannot listen on {host}, port {port}: {cause}; see --host and --port") from None
    return sockets


def _configure_hosts(host: str, ip: str, port: int) -> str:
    """Tells the settings who can reach the server, and returns its URL for this computer's browser."""
    name, address = f"[{host}]" if ":" in host else host, ip_address(ip)
    url = network_url = f"http://{name}:{port}"
    if address.is_unspecified:
        url, network_url = f"http://127.0.0.1:{port}", _network_url(port)
    # A computer on a network goes by names that it cannot know.
    os.environ["FIRESTEP_ALLOWED_HOST"] = name if address.is_loopback else "*"
    os.environ["FIRESTEP_NETWORK_URL"] = "" if address.is_loopback else network_url
    return url


def _network_url(port: int) -> str:
    """By this computer's likeliest IPv4 address on a home or club network, if it has one."""
    found = [ip_address(ip.ip) for each in ifaddr.get_adapters() for ip in each.ips if isinstance(ip.ip, str)]
    usable = [str(address) for address in found if not address.is_loopback and not address.is_link_local]
    # Containers and virtual machines tend to take 172.x.
    usable.sort(key=lambda address: (not address.startswith("192.168."), address.startswith("172.")))
    return f"http://{usable[0]}:{port}" if usable else ""
