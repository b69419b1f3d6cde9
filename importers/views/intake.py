"""A list coming in through the browser. What was read travels with each form until the player keeps it."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST
from pydantic import ValidationError

from armoury.packs.source import PackError
from importers.draft import Draft
from importers.formats.account_export import pack_line
from importers.forms import LEAVE_OUT, PackChoiceForm, UploadForm, signed
from importers.loading import load
from importers.referrals import Referral
from importers.restoring import Restoration
from importers.review import Review, review
from rosters.formats.backup import Backup
from rosters.formats.decode import MAX_FILE_BYTES, UnreadableError
from rosters.links import readers_copy, shared_sheet, token_in
from warbands.access import player_of
from warbands.models import Warband
from warbands.packs import registry_of
from warbands.pictures.decoding import PictureError
from warbands.revisions import create_warband

_MOST_QUESTIONS = 10


def _render(request: HttpRequest, page: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    return render(
        request, f"importers/{page}.html", context | {"referral": Referral.of(request)}, status=status
    )


def _kept(request: HttpRequest, warband: Warband) -> HttpResponse:
    return redirect(Referral.of(request).url_after(warband))


def _refusal(request: HttpRequest, error: UnreadableError | PictureError, pasted: str = "") -> HttpResponse:
    return _render(request, "upload", {"error": error, "pasted": pasted}, status=error.status)


@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _render(request, "upload", {})
    form, registry = UploadForm(request.POST, request.FILES), registry_of(request)
    try:
        if not form.is_valid():
            raise UnreadableError(form.non_field_errors()[0])
        if token := token_in(form.pasted):
            sheet = readers_copy(shared_sheet(token, registry), registry)
            source = Warband.objects.filter(share_links__token=token).first()
            return _kept(
                request, create_warband(sheet, "Copied from a shared link", player_of(request), source)
            )
        content = load(form.content(), registry, is_upload=True)
        if isinstance(content, Draft):
            draft = Referral.of(request).applied_to(content, registry)
            return _render_review(request, draft, review(draft, {}, registry))
        return _restore(request, content if isinstance(content, Backup) else Backup.of_roster(content))
    except (UnreadableError, PictureError) as error:
        return _refusal(request, error, form.pasted)


@require_POST
def answer(request: HttpRequest) -> HttpResponse:
    """The player's answers, about the packs of a backup or about a draft."""
    try:
        return _choose_packs(request) if "backup" in request.POST else _review_draft(request)
    except UnreadableError as error:
        return _refusal(request, error)


def _review_draft(request: HttpRequest) -> HttpResponse:
    try:
        # A page from before an upgrade may hold fields that would now be dropped unseen.
        draft = Draft.model_validate_json(request.POST.get("draft", ""), extra="forbid")
        reviewed = review(draft, request.POST, registry_of(request))
    except ValidationError:
        raise UnreadableError("that form was incomplete; send the list again") from None
    if request.POST.get("keep") and not reviewed.form.errors:
        summary = f"Imported from {draft.source}"
        return _kept(request, create_warband(reviewed.match.sheet, summary, player_of(request)))
    return _render_review(request, draft, reviewed)


def _render_review(request: HttpRequest, draft: Draft, reviewed: Review) -> HttpResponse:
    context = {"draft": draft, "draft_json": draft.model_dump_json(exclude_defaults=True)}
    return _render(request, "review", context | reviewed.context())


def _choose_packs(request: HttpRequest) -> HttpResponse:
    form = PackChoiceForm(request.POST, request.FILES)
    if not form.is_valid():
        raise UnreadableError("that form was incomplete; send the file again")
    backup, file, answers = form.cleaned_data["backup"], form.cleaned_data["pack"], form.answers()
    if file is None:
        backup.chosen |= answers
        return _restore(request, backup, "" if answers else "Choose a pack, or upload one.")
    try:
        # The uploaded pack becomes one more choice, so that the player sees its prices before taking it.
        backup.uploads.append(pack_line(file.read(MAX_FILE_BYTES + 1), registry_of(request)))
    except PackError as error:
        return _restore(request, backup, f"The pack was not read: {error}", answers)
    return _restore(request, backup, ticked=answers)


def _restore(
    request: HttpRequest, backup: Backup, error: str = "", ticked: dict[str, str] | None = None
) -> HttpResponse:
    while True:
        restoration = Restoration(request, backup)
        if restoration.questions:
            return _ask_about_packs(request, restoration, error, ticked or {})
        if saved := restoration.save():
            return _report(request, restoration, *saved)


def _report(
    request: HttpRequest, restoration: Restoration, warbands: list[Warband], packs: int
) -> HttpResponse:
    if restoration.backup.is_one_roster:
        for note in restoration.notes[:5]:
            messages.warning(request, f"In the file, {note.message}.")
        if packs:
            messages.info(request, "Its pack came with it, and is now among your packs.")
        return _kept(request, warbands[0])
    counts = {
        "Packs restored": packs,
        "Here already": len(restoration.sheets) - len(warbands),
        "Not restored": restoration.unreadable,
    }
    lines = [f"Warbands restored: {len(warbands)}.", *(f"{label}: {n}." for label, n in counts.items() if n)]
    if restoration.failures:
        return render(request, "importers/restored.html", {"counts": lines, "failures": restoration.failures})
    messages.info(request, " ".join(lines))
    return redirect(Referral.of(request).next or "home")


def _ask_about_packs(
    request: HttpRequest, restoration: Restoration, error: str, ticked: dict[str, str]
) -> HttpResponse:
    context = {
        "held": signed(restoration.backup),
        "error": error,
        "leave_out": "" if restoration.backup.is_one_roster else LEAVE_OUT,
        "ready": len(restoration.sheets),
        "questions": [
            {
                "ref": ref,
                "ticked": ticked.get(ref),
                "key": question.name,
                "version": ref.partition("@")[2],
                "warbands": [title for title, _ in question.warbands],
                "choices": restoration.choices(question),
            }
            for ref, question in list(restoration.questions.items())[:_MOST_QUESTIONS]
        ],
    }
    return _render(request, "choose_packs", context)
