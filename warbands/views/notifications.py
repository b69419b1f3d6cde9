from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from warbands.access import editable
from warbands.text import whole_number
from warbands.views.returning import return_to_next


@require_POST
def dismiss(request: HttpRequest, slug: str) -> HttpResponse:
    """A notification that has arrived since the page was drawn stays."""
    warband = editable(request, slug)
    warband.notifications.filter(pk__lte=whole_number(request.POST.get("last", "")) or 0).delete()
    return return_to_next(request, warband)
