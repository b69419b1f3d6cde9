"""A picture as a response."""

from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response

from warbands.document import Document
from warbands.errors import NotFoundError
from warbands.models import Warband
from warbands.pictures.keys import pictures_in
from warbands.pictures.store import SIZES, picture_bytes

# A picture never changes, but the right to see it can end, so a browser asks again after an hour.
_CACHING = "private, max-age=3600"


def picture_response(
    request: HttpRequest, warband: Warband, key: str, size: str, shown_in: Document | None = None
) -> HttpResponse:
    """An editor may see all of a warband's pictures. A reader sees only those of the document `shown_in`."""
    is_shown = shown_in is None or key in _pictures_for_readers(shown_in)
    if not (is_shown and size in SIZES and warband.picture_uses.filter(picture=key).exists()):
        raise NotFoundError("There is no such picture.")
    etag = f'"{key}-{size}"'
    response = get_conditional_response(request, etag)
    if response is None:
        response = HttpResponse(picture_bytes(key, size), content_type="image/jpeg")
    response["ETag"], response["Cache-Control"] = etag, _CACHING
    return response


def _pictures_for_readers(document: Document) -> set[str]:
    """The bench outside a campaign is not shared, so neither are its photos."""
    listed = tuple(model for model in document.models if not model.benched)
    return pictures_in(document.model_copy(update={"models": listed}))
