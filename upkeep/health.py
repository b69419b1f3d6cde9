"""What a host's monitor asks to learn whether Firestep can serve and save."""

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from armoury.models import Pack
from upkeep.storage import fault_of, write_check


@never_cache
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    fault = _fault()
    return HttpResponse(f"{fault or 'ok'}\n", status=503 if fault else 200, content_type="text/plain")


def _fault() -> str:
    try:
        if not Pack.objects.filter(is_current=True, version=0).exists():
            return "no packs"
        write_check.run()
    except Error as error:
        return fault_of(error) or "no database"
    return ""
