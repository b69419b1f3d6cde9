"""A list coming in through the browser."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from pydantic import ValidationError

from importers.draft import Draft
from importers.loading import load
from importers.review import Review, review
from importers.views.backups import choose_packs, restore
from rosters.formats.backup import MAX_BYTES_WITH_PACKS, Backup
from rosters.formats.decode import UnreadableError
from rosters.links import on_own_packs, shared_sheet, token_in
from warbands.access import player_of
from warbands.careers import career_remarks, mark_name, standing_of, stored_names
from warbands.comparison import problem_lines
from warbands.packs import registry_of
from warbands.revisions import create_warband
from warbands.rules import Sheet, SheetModel
from warbands.rules.unread import verdict_word
from warbands.stat_blocks import totals_line


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "importers/upload.html")
    file, pasted, registry = request.FILES.get("file"), request.POST.get("text", ""), registry_of(request)
    try:
        if not file and not pasted.strip():
            raise UnreadableError("choose a file, or paste one")
        if file and pasted.strip():
            raise UnreadableError(
                "there is both a file and pasted text; import the text, or clear it and choose the file again"
            )
        if not file and (token := token_in(pasted)):
            return _keep(
                request, on_own_packs(shared_sheet(token, registry), registry), "Copied from a shared link"
            )
        data = file.read(MAX_BYTES_WITH_PACKS + 1) if file else pasted.encode(errors="replace")
        content = load(data, registry, is_upload=True)
        if isinstance(content, Draft):
            return _render_review(request, content, review(content, {}, registry))
        return restore(request, content if isinstance(content, Backup) else Backup.of_roster(content))
    except UnreadableError as error:
        return render(
            request, "importers/upload.html", {"error": error, "pasted": pasted}, status=error.status
        )


def _keep(request: HttpRequest, sheet: Sheet, summary: str) -> HttpResponse:
    return redirect(create_warband(sheet, summary, player_of(request)))


@require_POST
def review_draft(request: HttpRequest) -> HttpResponse:
    """The draft travels with the form, so nothing is stored until the player says so."""
    if "backup" in request.POST:
        return choose_packs(request)
    try:
        draft = Draft.model_validate_json(request.POST.get("draft", ""))
        reviewed = review(draft, request.POST, registry_of(request))
    except (ValidationError, UnreadableError) as error:
        cause = (
            error if isinstance(error, UnreadableError) else "that form was incomplete; send the list again"
        )
        return render(request, "importers/upload.html", {"error": cause}, status=400)
    if request.POST.get("keep") and not reviewed.form.errors:
        return _keep(request, reviewed.match.sheet, f"Imported from {draft.source}")
    return _render_review(request, draft, reviewed)


def _render_review(request: HttpRequest, draft: Draft, reviewed: Review) -> HttpResponse:
    match, sheet = reviewed.match, reviewed.match.sheet
    price, first_models = sheet.catalogue.edition.short_price, dict[int, SheetModel]()
    for model in sheet.models:
        first_models.setdefault(match.imported.lines[model.id], model)
    rows = [
        {
            "model": first_models[index],
            "about": _about(first_models[index]),
            "count": reviewed.draft.models[index].count,
            "ours": price(ours),
            "theirs": "" if theirs is None else price(theirs),
            "differs": index in match.mispriced,
            "notes": [
                n.message for n in match.imported.notes if n.model == index and n.code in ("guess", "unread")
            ],
        }
        for index, (ours, theirs) in sorted(match.prices.items())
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
        "doubts": match.to_confirm,
        "rows": rows,
        "has_prices": match.stated is not None or any(row["theirs"] for row in rows),
        "total": {
            "ours": price(sheet.cost),
            "theirs": match.stated and price(match.stated),
            "differs": match.has_other_total,
        },
        "notes": [
            n.message
            for n in match.imported.notes
            if n.code in ("guess", "unread") and n.model not in match.prices
        ],
        "lines": {"totals": totals_line(sheet), "verdict": verdict_word(sheet)},
        "stores": [(label, names) for label, names in stores.items() if names],
        "problems": problem_lines(sheet, sheet.problems),
    }
    return render(request, "importers/review.html", context)


def _about(model: SheetModel) -> str:
    rules, career = model.loadout.catalogue.edition.campaign, model.career
    marks = [mark_name(rules, mark) for mark in (*career.skills, *career.injuries) if rules]
    parts = [*career_remarks(model), ", ".join(piece.name for piece in model.bought), ", ".join(marks)]
    return " · ".join(filter(None, parts))
