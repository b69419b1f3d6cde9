"""A player's packs: making, changing, sharing and downloading them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header, urlencode
from django.views.decorators.http import require_http_methods, require_safe

from armoury.edition import Edition
from armoury.models import Pack
from armoury.packs.army_forge import is_outdated
from armoury.packs.source import PackError
from armoury.schema.ruleset import Listing
from armoury.shelf import NotInstalledError, Shelf
from compendium.differences import differences_between
from rosters.formats.decode import MAX_FILE_BYTES
from rosters.packs.adding import add_for, revise
from rosters.packs.files import Files, files_in, packed
from warbands.access import keeper_id, keeper_of
from warbands.addresses import link_to
from warbands.models import PlayerPack, new_token
from warbands.packs import shelf_of
from warbands.text import whole_number
from workshop.drafting import Draft, empty_layer
from workshop.forms import FORMS, name_field

_VERSIONS_SHOWN = 50


class NewPackForm(forms.Form):
    def __init__(self, shelf: Shelf, data: Any, ruleset: str) -> None:
        super().__init__(data, initial={"ruleset": ruleset})
        self.fields["name"] = name_field("Name of the pack")
        self.fields["ruleset"] = forms.ChoiceField(
            label="For", choices=[(each.key, each.title) for each in shelf.rulesets]
        )


def _uploaded(request: HttpRequest, shelf: Shelf, replacing: Listing | None = None) -> Files:
    if (file := request.FILES.get("file")) is None:
        raise PackError("", "", "choose a file first")
    return files_in(file.read(MAX_FILE_BYTES + 1), shelf, replacing)


def _announce_upload(request: HttpRequest, pack: PlayerPack, before: Shelf) -> None:
    earlier = next((each.version for each in before.headers.values() if each.key == pack.key), None)
    version = Pack.objects.only("version").get(key=pack.key, is_current=True).version
    if version == earlier:
        messages.info(request, f"The file is the same as version {version}, so nothing changed.")
    elif earlier:
        messages.info(request, f"This is now version {version}. Warbands on an earlier one are offered it.")


@require_http_methods(["GET", "HEAD", "POST"])
def packs(request: HttpRequest) -> HttpResponse:
    shelf, command, error = shelf_of(request), request.POST.get("do"), None
    form = NewPackForm(shelf, request.POST if command == "make" else None, request.GET.get("ruleset", ""))
    try:
        if form.is_valid():
            ruleset = next(each for each in shelf.rulesets if each.key == form.cleaned_data["ruleset"])
            files = empty_layer(form.cleaned_data["name"], ruleset)
            return redirect(add_for(keeper_of(request), files, shelf, "Began"))
        if command == "upload":
            files = _uploaded(request, shelf)
            pack = add_for(keeper_of(request), files, shelf, "Uploaded")
            _announce_upload(request, pack, shelf)
            return redirect(pack)
    except PackError as refusal:
        error = refusal
    context = {
        "form": form,
        "error": error,
        "packs": [each for each in shelf.headers.values() if each.is_private],
    }
    return render(request, "workshop/packs.html", context, status=422 if error or form.errors else 200)


def _readable(request: HttpRequest, key: str) -> tuple[PlayerPack, Pack]:
    if pack := PlayerPack.objects.filter(key=key, readers=keeper_id(request)).first():
        return pack, Pack.objects.get(key=key, is_current=True)
    raise Http404("A pack opens only for its maker, and for those who have its link.")


def _edition(shelf: Shelf, header: Listing) -> Edition:
    return shelf.edition(header.extends, [header.ref]) if header.extends else shelf.edition(header.ref)


@require_http_methods(["GET", "HEAD", "POST"])
def pack_page(request: HttpRequest, key: str) -> HttpResponse:
    (pack, latest), shelf = _readable(request, key), shelf_of(request)
    header, is_owner = Listing.model_validate(latest.header), pack.owner_id == keeper_id(request)
    if request.method == "POST":
        return _act(request, pack, header, shelf, is_owner=is_owner)
    context: dict[str, Any] = {
        "pack": pack,
        "header": header,
        "is_owner": is_owner,
        "is_outdated": is_outdated(header),
        "link": link_to(request, reverse("pack-link", args=[pack.token])),
        "forms": [(kind, form.heading) for kind, form in FORMS.items()],
        "versions": Pack.objects.filter(key=key)
        .order_by("-version")
        .only("version", "summary", "installed_at")[:_VERSIONS_SHOWN],
    }
    try:
        edition = _edition(shelf, header)
        base = shelf.edition(header.extends) if header.extends else None
    except NotInstalledError as error:
        return render(request, "workshop/pack.html", context | {"error": error})
    own_lists = [each for each in edition.lists.values() if not base or each.key not in base.lists]
    start = {"ruleset": edition.key, "layer": edition.layers, "list": [each.key for each in own_lists[:1]]}
    context |= {
        "edition": edition,
        "start": urlencode(start, doseq=True),
        "own_lists": own_lists,
        "chapters": differences_between(base, edition) if base and not header.is_army else [],
    }
    return render(request, "workshop/pack.html", context)


def _act(
    request: HttpRequest, pack: PlayerPack, header: Listing, shelf: Shelf, *, is_owner: bool
) -> HttpResponse:
    command, _, number = request.POST.get("do", "").partition(" ")
    if command == "remove":
        pack.readers.remove(keeper_of(request))
        messages.info(request, "The pack is off your list. Warbands that use it still work.")
        return redirect("packs")
    if not is_owner:
        raise Http404("Only its maker can change a pack. Download it, and upload it as your own.")
    try:
        if command == "upload":
            revise(pack, _uploaded(request, shelf, header), shelf, "Uploaded")
            _announce_upload(request, pack, shelf)
        elif command == "restore":
            old = get_object_or_404(Pack, key=pack.key, version=whole_number(number) or 0)
            revise(pack, old.files, shelf, f"Went back to version {old.version}")
        elif command == "relink":
            with transaction.atomic():
                PlayerPack.objects.filter(pk=pack.pk).update(token=new_token())
                pack.readers.set([keeper_of(request)])
    except PackError as error:
        messages.error(request, f"The pack was not changed: {error}")
    return redirect(pack)


@require_http_methods(["GET", "HEAD", "POST"])
def change(request: HttpRequest, key: str, kind: str) -> HttpResponse:
    (pack, latest), shelf = _readable(request, key), shelf_of(request)
    if kind not in FORMS or pack.owner_id != keeper_id(request):
        raise Http404("Only its maker can change a pack.")
    header = Listing.model_validate(latest.header)
    try:
        edition = _edition(shelf, header)
    except NotInstalledError:
        return redirect(pack)
    form = FORMS[kind](edition, request.POST or None, request.GET)
    if form.is_valid():
        try:
            with transaction.atomic():
                # Read again, so that a change from another tab is built on and not lost.
                draft = Draft(Pack.objects.select_for_update().get(key=key, is_current=True).files)
                summary = form.change(draft)
                revise(pack, draft.files, shelf, summary)
        except PackError as error:
            form.add_error(None, str(error))
        else:
            messages.info(request, f"{summary}.")
            return redirect(pack)
    context = {"pack": pack, "header": header, "form": form}
    return render(request, "workshop/change.html", context, status=422 if form.errors else 200)


@require_safe
def download(request: HttpRequest, key: str) -> HttpResponse:
    content, extension = packed(_readable(request, key)[1].files)
    response = HttpResponse(content, content_type=f"application/{extension}")
    response["Content-Disposition"] = (
        content_disposition_header(True, f"{key.rpartition('.')[0]}.{extension}") or ""
    )
    return response


@require_safe
def pack_link(request: HttpRequest, token: str) -> HttpResponse:
    pack = get_object_or_404(PlayerPack, token=token)
    pack.readers.add(keeper_of(request))
    return redirect(pack)
