from django.conf import settings
from django.core.wsgi import get_wsgi_application

from firestep.proxies import behind_proxies
from firestep.startup import prepare

prepare()
application = behind_proxies(get_wsgi_application(), settings.TRUSTED_PROXIES)
