import atexit

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from firestep.proxies import behind_proxies
from firestep.startup import begin_serving, prepare
from firestep.stopping import close_database

prepare()
begin_serving()
atexit.register(close_database)

from upkeep.pruning import start_pruning  # noqa: E402  # models can be imported only once Django is set up

start_pruning()
application = behind_proxies(get_wsgi_application(), settings.TRUSTED_PROXIES)
