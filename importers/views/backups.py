"""A player's warbands and packs going out as a backup."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from importers.restoring import own_packs, own_sheets
from rosters.downloads import named_file
from rosters.formats.backup_export import backup_file, backup_parts
from rosters.packs.adding import newest_versions
from warbands.errors import NotFoundError
from warbands.text import whole_number


@require_safe
def backup(request: HttpRequest) -> HttpResponse:
    parts = list(backup_parts(own_sheets(request), newest_versions(own_packs(request))))
    if len(parts) > 1 and "part" not in request.GET:
        return render(request, "importers/backup_parts.html", {"parts": range(1, len(parts) + 1)})
    if not 0 < (number := whole_number(request.GET.get("part", "1")) or 0) <= len(parts):
        raise NotFoundError("The backup has no such part.")
    content, extension = backup_file(parts[number - 1])
    name = f"firestep-backup-{timezone.now():%Y-%m-%d}{f'-part-{number}' if len(parts) > 1 else ''}"
    return named_file(content, f"application/{extension}", f"{name}.{extension}")
