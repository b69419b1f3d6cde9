"""A player's warbands going out as a backup, and Firestep's own files coming back in."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from armoury.installed import current_registry
from armoury.packs.source import PackError
from importers.formats.account_export import pack_line
from importers.restoring import Restoration
from rosters.formats.backup import Backup, backup_files
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from rosters.packs.adding import newest_versions
from rosters.packs.carried import Unpacker
from warbands.access import player_id, player_of, warbands_of
from warbands.models import PlayerPack
from warbands.packs import registry_of
from warbands.revisions import create_warband, sheet_of
from warbands.rules import Sheet
from warbands.text import whole_number

_SALT = "rosters.backups"
_LEAVE_OUT = "none"
_MOST_QUESTIONS = 10


class PackChoiceForm(forms.Form):
    """The import travels with the form, so nothing is stored until every question has its answer."""

    backup = forms.CharField()
    pack = forms.FileField(required=False, allow_empty_file=True)

    def clean_backup(self) -> Backup:
        try:
            return Backup.model_validate(signing.loads(self.cleaned_data["backup"], salt=_SALT))
        except signing.BadSignature:
            raise forms.ValidationError("This is not what the page held.") from None

    def answers(self) -> dict[str, str]:
        """A content hash for each name that was asked about, or "" to leave its warbands out."""
        return {
            name.removeprefix("means-"): "" if self.data[name] == _LEAVE_OUT else self.data[name]
            for name in self.data
            if name.startswith("means-")
        }


@require_safe
def backup(request: HttpRequest) -> HttpResponse:
    files = list(backup_files(_own_sheets(request), newest_versions(_own_packs(request))))
    if len(files) > 1 and "part" not in request.GET:
        return render(request, "importers/backup_parts.html", {"parts": range(1, len(files) + 1)})
    if not 0 < (part := whole_number(request.GET.get("part", "1")) or 0) <= len(files):
        raise Http404("The backup has no such part.")
    response = HttpResponse(files[part - 1], content_type="application/json")
    name = f"firestep-backup-{timezone.now():%Y-%m-%d}{f'-part-{part}' if len(files) > 1 else ''}.json"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def choose_packs(request: HttpRequest) -> HttpResponse:
    form = PackChoiceForm(request.POST, request.FILES)
    try:
        if not form.is_valid():
            raise UnreadableError("that form was incomplete; send the file again")
        held, answers = form.cleaned_data["backup"], form.answers()
        if form.cleaned_data["pack"] is not None:
            return _ask_with_upload(
                request, held, form.cleaned_data["pack"].read(MAX_FILE_BYTES + 1), answers
            )
        held.chosen |= answers
        return restore(request, held, "" if answers else "Choose a pack, or upload one.")
    except UnreadableError as error:
        return render(request, "importers/upload.html", {"error": error}, status=error.status)


def restore(request: HttpRequest, held: Backup, error: str = "") -> HttpResponse:
    restoration = _restoration(request, held)
    if restoration.questions:
        return _ask(request, restoration, error, {})
    with transaction.atomic():
        # Another request, such as a second tap, may have stored these packs while this one read them.
        if registry_of(request).headers != restoration.unpacker.registry.headers:
            restoration = _restoration(request, held)
        owner = player_of(request)
        sheets = restoration.lacking_from([] if held.is_one_roster else _own_sheets(request))
        packs = restoration.store_packs(sheets, owner)
        summary = "Imported from a roster file" if held.is_one_roster else "Restored from a backup"
        warbands = [create_warband(sheet, summary, owner) for sheet in sheets]
    if held.is_one_roster:
        for note in restoration.notes[:5]:
            messages.warning(request, f"In the file, {note.message}.")
        if packs:
            messages.info(request, "Its pack came with it, and is now among your packs.")
        return redirect(warbands[0])
    counts = {
        "Packs restored": packs,
        "Here already": len(restoration.sheets) - len(sheets),
        "Not restored": restoration.unreadable,
    }
    lines = [f"Warbands restored: {len(sheets)}.", *(f"{label}: {n}." for label, n in counts.items() if n)]
    if restoration.failures:
        return render(request, "importers/restored.html", {"counts": lines, "failures": restoration.failures})
    messages.info(request, " ".join(lines))
    return redirect("home")


def _ask_with_upload(request: HttpRequest, held: Backup, data: bytes, ticked: dict[str, str]) -> HttpResponse:
    """The uploaded pack becomes one more choice, so that the player sees its prices before taking it."""
    error = ""
    try:
        held.uploads.append(pack_line(data, registry_of(request)))
    except PackError as refusal:
        error = f"The pack was not read: {refusal}"
    restoration = _restoration(request, held)
    return _ask(request, restoration, error, ticked) if restoration.questions else restore(request, held)


def _ask(request: HttpRequest, restoration: Restoration, error: str, ticked: dict[str, str]) -> HttpResponse:
    # The roster files are not checked yet, and may be nested more deeply than pydantic will write.
    fields = restoration.backup.model_dump(exclude={"rosters"}) | {"rosters": restoration.backup.rosters}
    held = signing.dumps(fields, salt=_SALT, compress=True)
    if len(held) > MAX_FILE_BYTES:
        raise UnreadableError("the export is too large to ask about; unpack it and import each warbands file")
    names = {line.key: line.name for line in restoration.backup.packs}
    context: dict[str, Any] = {
        "held": held,
        "error": error,
        "leave_out": "" if restoration.backup.is_one_roster else _LEAVE_OUT,
        "ready": len(restoration.sheets),
        "questions": [
            {
                "ref": ref,
                "ticked": ticked.get(ref),
                "key": names.get(key := ref.partition("@")[0], key),
                "version": ref.partition("@")[2],
                "warbands": [title for title, _ in question.warbands],
                "choices": restoration.choices(question),
            }
            for ref, question in list(restoration.questions.items())[:_MOST_QUESTIONS]
        ],
    }
    return render(request, "importers/choose_packs.html", context)


def _restoration(request: HttpRequest, held: Backup) -> Restoration:
    own_keys = list(_own_packs(request).values_list("key", flat=True))
    return Restoration(held, Unpacker(registry_of(request), [*held.uploads, *held.packs], own_keys))


def _own_packs(request: HttpRequest) -> QuerySet[PlayerPack]:
    return PlayerPack.objects.filter(owner=player_id(request), readers=player_id(request))


def _own_sheets(request: HttpRequest) -> list[Sheet]:
    registry, warbands = current_registry(), warbands_of(request).filter(deleted_at=None).order_by("pk")
    return [sheet_of(each.latest, registry) for each in warbands]
