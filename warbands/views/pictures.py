"""A warband's pictures, for its editors."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from warbands.access import editable
from warbands.pictures.serving import picture_response


@require_safe
def picture(request: HttpRequest, slug: str, key: str, size: str) -> HttpResponse:
    return picture_response(request, editable(request, slug), key, size)
