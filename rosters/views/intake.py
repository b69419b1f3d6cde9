"""A list coming in through the browser, and a player's warbands going out as a backup."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from pydantic import ValidationError

from armoury.shelf import Shelf
from rosters.formats.backup import backup_files, is_backup, rosters_in
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from rosters.formats.line_import import within
from rosters.formats.roster_export import roster_fields
from rosters.formats.roster_import import import_roster
from rosters.importing.draft import Draft
from rosters.importing.recognise import recognise
from rosters.importing.review import Review, review
from rosters.links import NEEDS_PACK, shared_sheet, token_in
from warbands.access import keeper_of, warbands_of
from warbands.blocks import totals_line
from warbands.careers import career_remarks, mark_name, standing_of, stored_names
from warbands.comparison import problem_lines
from warbands.packs import shelf_of
from warbands.revisions import create_warband, sheet_of
from warbands.rules import Sheet, SheetModel, evaluate
from warbands.rules.unread import verdict_word
from warbands.text import whole_number


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "rosters/upload.html")
    file, pasted, shelf = request.FILES.get("file"), request.POST.get("text", ""), shelf_of(request)
    try:
        if not file and not pasted.strip():
            raise UnreadableError("choose a file, or paste one")
        if file and pasted.strip():
            raise UnreadableError(
                "there is both a file and pasted text; import the text, or clear it and choose the file again"
            )
        if not file and (token := token_in(pasted)):
            if not shelf.offers((sheet := shared_sheet(token, shelf)).catalogue.edition):
                raise UnreadableError(NEEDS_PACK)
            return _keep(request, sheet, "Copied from a shared link")
        content = recognise(file.read(MAX_FILE_BYTES + 1) if file else pasted.encode(errors="replace"), shelf)
        if isinstance(content, Draft):
            return _draw_review(request, content, review(content, {}, shelf))
        if is_backup(content):
            return _restore(request, content, shelf)
        imported = import_roster(content, shelf)
    except UnreadableError as error:
        return render(request, "rosters/upload.html", {"error": error, "pasted": pasted}, status=error.status)
    for note in imported.notes[:5]:
        messages.warning(request, f"In the file, {note.message}.")
    return _keep(request, evaluate(imported.catalogue, imported.document), "Imported from a roster file")


def _keep(request: HttpRequest, sheet: Sheet, summary: str) -> HttpResponse:
    return redirect(create_warband(sheet, summary, keeper_of(request)))


@require_POST
def review_draft(request: HttpRequest) -> HttpResponse:
    """The draft travels with the form, so nothing is stored until the player says so."""
    try:
        draft = Draft.model_validate_json(request.POST.get("draft", ""))
        reviewed = review(draft, request.POST, shelf_of(request))
    except (ValidationError, UnreadableError) as error:
        cause = (
            error if isinstance(error, UnreadableError) else "that form was incomplete; send the list again"
        )
        return render(request, "rosters/upload.html", {"error": cause}, status=400)
    if request.POST.get("keep") and not reviewed.form.errors:
        return _keep(request, reviewed.fit.sheet, f"Imported from {draft.source}")
    return _draw_review(request, draft, reviewed)


def _draw_review(request: HttpRequest, draft: Draft, reviewed: Review) -> HttpResponse:
    fit, sheet = reviewed.fit, reviewed.fit.sheet
    price, first_models = sheet.catalogue.edition.short_price, dict[int, SheetModel]()
    for model in sheet.models:
        first_models.setdefault(fit.imported.lines[model.id], model)
    rows = [
        {
            "model": first_models[index],
            "about": _about(first_models[index]),
            "count": reviewed.draft.models[index].count,
            "ours": price(ours),
            "theirs": "" if theirs is None else price(theirs),
            "differs": index in fit.mispriced,
            "notes": [
                n.message for n in fit.imported.notes if n.model == index and n.code in ("guess", "unread")
            ],
        }
        for index, (ours, theirs) in sorted(fit.prices.items())
    ]
    standing = standing_of(sheet)
    stores = {"Arsenal": stored_names(sheet)}
    stores |= {"Discoveries": standing.discoveries, "The fallen": standing.fallen} if standing else {}
    context = {
        "draft": draft,
        "draft_json": draft.model_dump_json(exclude_defaults=True),
        "form": reviewed.form,
        "questions": reviewed.form.questions,
        "sheet": sheet,
        "doubts": fit.doubts,
        "rows": rows,
        "has_prices": fit.stated is not None or any(row["theirs"] for row in rows),
        "total": {
            "ours": price(sheet.cost),
            "theirs": fit.stated and price(fit.stated),
            "differs": fit.has_other_total,
        },
        "notes": [
            n.message
            for n in fit.imported.notes
            if n.code in ("guess", "unread") and n.model not in fit.prices
        ],
        "lines": {"totals": totals_line(sheet), "verdict": verdict_word(sheet)},
        "stores": [(label, names) for label, names in stores.items() if names],
        "problems": problem_lines(sheet, sheet.problems),
    }
    return render(request, "rosters/review.html", context)


def _about(model: SheetModel) -> str:
    rules, career = model.loadout.catalogue.edition.campaign, model.career
    marks = [mark_name(rules, mark) for mark in (*career.skills, *career.injuries) if rules]
    parts = [*career_remarks(model), ", ".join(piece.name for piece in model.bought), ", ".join(marks)]
    return " · ".join(filter(None, parts))


def _own_sheets(request: HttpRequest, shelf: Shelf) -> list[Sheet]:
    return [
        sheet_of(each.latest, shelf) for each in warbands_of(request).filter(deleted_at=None).order_by("pk")
    ]


def _restore(request: HttpRequest, fields: dict[str, Any], shelf: Shelf) -> HttpResponse:
    """A warband that cannot be read does not stop the rest, and one that is here already is not doubled."""
    present, sheets, skipped = [roster_fields(sheet) for sheet in _own_sheets(request, shelf)], [], 0
    failures = []
    for number, roster in enumerate(rosters_in(fields), start=1):
        try:
            with within(f"Warband {number} was not restored"):
                imported = import_roster(roster, shelf)
        except UnreadableError as error:
            failures.append(str(error)[:300])
            continue
        sheet = evaluate(imported.catalogue, imported.document)
        if (same := roster_fields(sheet)) in present:
            present.remove(same)
            skipped += 1
        else:
            sheets.append(sheet)
    with transaction.atomic():
        for sheet in sheets:
            create_warband(sheet, "Restored from a backup", keeper_of(request))
    counts = [f"Warbands restored: {len(sheets)}.", f"Here already: {skipped}." * bool(skipped)]
    messages.info(request, " ".join([*counts, f"Unreadable: {len(failures)}." * bool(failures)]))
    for failure in failures[:3]:
        messages.error(request, failure)
    return redirect("home")


@require_safe
def backup(request: HttpRequest) -> HttpResponse:
    files = list(backup_files(_own_sheets(request, shelf_of(request))))
    if len(files) > 1 and "part" not in request.GET:
        return render(request, "rosters/backup_parts.html", {"parts": range(1, len(files) + 1)})
    if not 0 < (part := whole_number(request.GET.get("part", "1")) or 0) <= len(files):
        raise Http404("The backup has no such part.")
    response = HttpResponse(files[part - 1], content_type="application/json")
    name = f"firestep-backup-{timezone.now():%Y-%m-%d}{f'-part-{part}' if len(files) > 1 else ''}.json"
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
