from django.core.wsgi import get_wsgi_application

from firestep.startup import prepare

prepare()
application = get_wsgi_application()
