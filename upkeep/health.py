"""What a host's monitor asks to learn whether Firestep can serve."""

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from armoury.models import Pack


@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    fault = _fault()
    return HttpResponse(f"{fault or 'ok'}\n", status=503 if fault else 200, content_type="text/plain")


def _fault() -> str:
    try:
        return "" if Pack.objects.filter(is_current=True, version=0).exists() else "no packs"
    except Error:
        return "no database"
