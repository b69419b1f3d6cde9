"""Changes by hand, to the warband or to one model."""

from collections.abc import Iterator, Mapping
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from armoury.installed import current_registry
from campaigns.forms.adjusting import Adjustment
from campaigns.forms.ending import EndingForm
from campaigns.pages import CampaignPage
from campaigns.system_pages import pages_of
from warbands.careers import call_names, standing_of
from warbands.document import Document
from warbands.edits import EditError
from warbands.models import Warband
from warbands.origins import Origin, origin_of
from warbands.revisions import save_edit
from warbands.stat_blocks import stat_block_of

# How far back an adjustment looks for the one that it reverses.
_REVISIONS_RECALLED = 60


def _data(request: HttpRequest, name: str) -> object:
    return request.POST if request.POST.get("form") == name else None


def _saved(page: CampaignPage, forms: Mapping[str, Adjustment]) -> bool:
    form = forms.get(page.request.POST.get("form", ""))
    if form is None:
        if page.request.method == "POST":
            messages.error(page.request, "That request was not understood, so nothing was changed.")
        return False
    sent = origin_of(page.request)
    if _is_repeat(page):  # it may name an item that its first sending took away
        return True
    if form.is_valid():
        form.earlier = partial(_earlier_documents, page.warband)
        # The form is its own tab, so that a repeat which arrives meanwhile is still known.
        origin = Origin(sent.seen, sent.fingerprint, sent.fingerprint)
        try:
            _, change = save_edit(page.warband, current_registry(), form.edit, origin)
        except EditError as error:
            form.add_error(None, str(error))
        else:
            if change:
                messages.info(page.request, f"{change.summary}.")
            return True
    return False


def _is_repeat(page: CampaignPage) -> bool:
    sent = origin_of(page.request)
    return page.warband.revisions.filter(number__gt=sent.seen, fingerprint=sent.fingerprint).exists()


def _earlier_documents(warband: Warband) -> Iterator[Document]:
    yield from (revision.document for revision in warband.revisions.order_by("-number")[:_REVISIONS_RECALLED])


@require_http_methods(["GET", "HEAD", "POST"])
def adjust(request: HttpRequest, slug: str) -> HttpResponse:
    page = CampaignPage.load(request, slug)
    standing = standing_of(page.sheet)
    offered = dict(pages_of(page.sheet).warband_forms)
    # In a league, that is for the organiser to say.
    if page.rules.figures.ending.is_stated and not page.seat:
        offered["ending"] = EndingForm
    forms = {name: form(page.sheet, _data(request, name), name) for name, form in offered.items()}
    if _saved(page, forms):
        return page.redirect("adjust")
    status = 422 if request.method == "POST" else 200
    models, reasons = call_names(page.sheet).items(), pages_of(page.sheet).reasons
    return page.render("adjust", status, forms=forms, standing=standing, models=models, reasons=reasons)


@require_http_methods(["GET", "HEAD", "POST"])
def adjust_model(request: HttpRequest, slug: str, model_id: int) -> HttpResponse:
    page = CampaignPage.load(request, slug)
    model = next((model for model in page.sheet.models if model.id == model_id), None)
    if model is None:
        if request.method == "POST" and not _is_repeat(page):
            messages.error(request, "That model is no longer in the warband, so nothing was changed.")
        return page.redirect("adjust")
    forms = {
        name: form(page.sheet, _data(request, name), name, model)
        for name, form in pages_of(page.sheet).model_forms.items()
        if form.suits(page.sheet, model) or _data(request, name)
    }
    if _saved(page, forms):
        return redirect(request.path)
    block = stat_block_of(page.sheet.catalogue.edition, [model])
    status = 422 if request.method == "POST" else 200
    name, reasons = call_names(page.sheet)[model.id], pages_of(page.sheet).reasons
    return page.render("adjust_model", status, forms=forms, model=block, name=name, reasons=reasons)
