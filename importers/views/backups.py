"""A player's warbands and packs going out as a backup."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from importers.restoring import own_packs, own_sheets
from rosters.downloads import named_file
from rosters.formats.backup import backup_files
from rosters.packs.adding import newest_versions
from warbands.text import whole_number


@require_safe
def backup(request: HttpRequest) -> HttpResponse:
    files = list(backup_files(own_sheets(request), newest_versions(own_packs(request))))
    if len(files) > 1 and "part" not in request.GET:
        return render(request, "importers/backup_parts.html", {"parts": range(1, len(files) + 1)})
    if not 0 < (part := whole_number(request.GET.get("part", "1")) or 0) <= len(files):
        raise Http404("The backup has no such part.")
    name = f"firestep-backup-{timezone.now():%Y-%m-%d}{f'-part-{part}' if len(files) > 1 else ''}.json"
    return named_file(files[part - 1], "application/json", name)
