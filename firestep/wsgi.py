"""The WSGI entry point. Like `firestep serve`, which runs it, it first gets the database ready."""

import atexit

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


prepare()
begin_serving()
collect_static_files()
atexit.register(close_database)
request_started.connect(_on_first_request)
application = behind_proxies(get_wsgi_application(), settings.TRUSTED_PROXIES)
