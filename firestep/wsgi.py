"""The WSGI entry point. Like `firestep serve`, which runs it, it first gets the database ready."""

import atexit
import gc
import sys
from importlib import import_module

from django.conf import settings
from django.core.signals import request_started
from django.core.wsgi import get_wsgi_application

from firestep.proxies import behind_proxies
from firestep.startup import begin_serving, prepare
from firestep.static_files import collect_static_files
from firestep.stopping import close_database


def _on_first_request(**_: object) -> None:
    """A thread that was started on import would be lost when a server forks its workers."""
    from upkeep.pruning import start_pruning  # Models can be imported only once Django is set up.

    if request_started.disconnect(_on_first_request):  # This is true for one caller only.
        start_pruning()


def _shorten_pauses() -> None:
    """This more than halves the wait of an edit beside a long request, such as a large pack's upload."""
    # A thread lets go of the interpreter at every query, and by default then waits 5 ms to get it back.
    sys.setswitchinterval(0.001)
    # A full collection stops every thread. The code lasts as long as the process, so it need not be searched.
    import_module(settings.ROOT_URLCONF)
    gc.collect()
    gc.freeze()


prepare()
begin_serving()
collect_static_files()
atexit.register(close_database)
request_started.connect(_on_first_request)
application = behind_proxies(get_wsgi_application(), settings.TRUSTED_PROXIES)
_shorten_pauses()
