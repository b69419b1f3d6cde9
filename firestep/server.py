"""`firestep serve`: the app on a production server."""

import ipaddress
import signal
import sys
import threading
import webbrowser
from argparse import Namespace

import ifaddr
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from firestep.databases import place_of_data
from firestep.memory import settle
from firestep.proxies import behind_proxies
from firestep.startup import begin_serving
from rosters.formats.decode import MAX_FILE_BYTES
from rosters.printing.worker import MOST_WAITING
from upkeep.pruning import start_pruning
from warbands.links import Link

_EVERY_ADDRESS = ("0.0.0.0", "::")
# Longer than an edit waits for its turn at the database.
_FINISHING_SECONDS = 25


def serve(arguments: Namespace) -> int:
    host = arguments.host
    settle()
    try:
        server = create_server(
            behind_proxies(get_wsgi_application(), settings.TRUSTED_PROXIES),
            host=host,
            port=arguments.port,
            threads=MOST_WAITING + 4,
            # A browser keeps up to six connections open, so a club would use up the default of 100.
            connection_limit=500,
            asyncore_use_poll=True,
            # Files somewhat past the limit reach the app, which explains; waitress just cuts off the rest.
            max_request_body_size=12 * MAX_FILE_BYTES,
            clear_untrusted_proxy_headers=False,  # behind_proxies judges them
            ident="Firestep",
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        print(
            f"firestep: cannot listen on {host}, port {arguments.port}: {cause}; see --host and --port",
            file=sys.stderr,
        )
        return 2

    # A shell's background job would otherwise ignore it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    begin_serving()
    port = getattr(server, "effective_port", arguments.port)
    url = _url("127.0.0.1" if host in _EVERY_ADDRESS else host, port)
    print(f"Firestep is at {url}/")
    if host in _EVERY_ADDRESS or Link(url).reach != "computer":
        # A computer on a network goes by names that it cannot know.
        settings.ALLOWED_HOSTS = ["*"]
        # In a container or behind a proxy, the address that this process sees is no use to a phone.
        if not settings.BASE_URL:
            settings.NETWORK_URL = _network_url(port) if host in _EVERY_ADDRESS else url
        if settings.NETWORK_URL:
            print(f"On this network it is at {settings.NETWORK_URL}/")
    else:
        settings.ALLOWED_HOSTS.append(f"[{host}]" if ":" in host else host)
    if settings.BASE_URL:
        print(f"Links use {settings.BASE_URL}/")
    print(f"Data is kept in {place_of_data()}. Ctrl-C stops the server.", flush=True)

    if not arguments.no_browser:
        threading.Thread(target=webbrowser.open, args=[f"{url}/"], daemon=True).start()
    start_pruning()
    server.run()
    # Waitress has given the requests in flight five seconds, which a slow one may outlast.
    server.task_dispatcher.shutdown(timeout=_FINISHING_SECONDS)
    return 0


def _url(host: str, port: object) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _network_url(port: object) -> str:
    """By this computer's likeliest address on a home or club network, if it has one."""
    found = [
        ipaddress.ip_address(ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    usable = [str(address) for address in found if not address.is_loopback and not address.is_link_local]
    # Containers and virtual machines tend to take 172.x.
    usable.sort(key=lambda address: (not address.startswith("192.168."), address.startswith("172.")))
    return _url(usable[0], port) if usable else ""
