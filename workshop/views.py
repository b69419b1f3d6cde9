"""A player's packs: making, changing, sharing and downloading them."""

from functools import lru_cache
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header, urlencode
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from armoury.edition import Edition
from armoury.installed import lock_pack
from armoury.models import Pack
from armoury.packs.army_forge import is_outdated
from armoury.packs.declarations import idle_declarations
from armoury.packs.source import PackError
from armoury.packs.store import load_pack
from armoury.registry import NotInstalledError, PackRegistry
from armoury.schema.ruleset import Listing
from compendium.differences import differences_between
from rosters.formats.decode import MAX_FILE_BYTES
from rosters.packs.adding import MOST_PACKS, add_for, revise
from rosters.packs.files import Files, files_in, packed
from warbands.access import player_id, player_of
from warbands.access_links import one_tap_link
from warbands.links import link_to
from warbands.models import PlayerPack, new_token
from warbands.packs import registry_of
from warbands.text import whole_number
from workshop.contents import changes_in, contents_of
from workshop.drafting import Draft, empty_layer
from workshop.forms import form_for
from workshop.forms.base import ChangeForm, name_field

_VERSIONS_SHOWN = 50
_ruleset_source = lru_cache(maxsize=4)(load_pack)


class NewPackForm(forms.Form):
    def __init__(self, registry: PackRegistry, data: Any, ruleset: str) -> None:
        super().__init__(data, initial={"ruleset": ruleset})
        self.fields["name"] = name_field("Name of the pack")
        self.fields["ruleset"] = forms.ChoiceField(
            label="For", choices=[(each.key, each.title) for each in registry.rulesets]
        )


def _uploaded(request: HttpRequest, registry: PackRegistry, replacing: Listing | None = None) -> Files:
    if (file := request.FILES.get("file")) is None:
        raise PackError("", "", "choose a file first")
    return files_in(file.read(MAX_FILE_BYTES + 1), registry, replacing)


def _announce_upload(request: HttpRequest, pack: PlayerPack, before: PackRegistry) -> None:
    earlier = next((each.version for each in before.headers.values() if each.key == pack.key), None)
    version = Pack.objects.only("version").get(key=pack.key, is_current=True).version
    if version == earlier:
        messages.info(request, f"The file is the same as version {version}, so nothing changed.")
    elif earlier:
        messages.info(request, f"This is now version {version}. Warbands on an earlier one are offered it.")


@require_http_methods(["GET", "HEAD", "POST"])
def packs(request: HttpRequest) -> HttpResponse:
    registry, command, error = registry_of(request), request.POST.get("do"), None
    form = NewPackForm(registry, request.POST if command == "make" else None, request.GET.get("ruleset", ""))
    try:
        if form.is_valid():
            ruleset = next(each for each in registry.rulesets if each.key == form.cleaned_data["ruleset"])
            files = empty_layer(form.cleaned_data["name"], ruleset)
            return redirect(add_for(player_of(request), files, registry, "Began"))
        if command == "upload":
            files = _uploaded(request, registry)
            pack = add_for(player_of(request), files, registry, "Uploaded")
            _announce_upload(request, pack, registry)
            return redirect(pack)
    except PackError as refusal:
        error = refusal
    context = {
        "form": form,
        "error": error,
        "packs": [each for each in registry.headers.values() if each.is_private],
        "removed": Pack.objects.filter(key__in=_removed(request).values("key"), is_current=True).only(
            "key", "header"
        ),
    }
    return render(request, "workshop/packs.html", context, status=422 if error or form.errors else 200)


def _removed(request: HttpRequest) -> QuerySet[PlayerPack]:
    """The player's own packs that they took off their list."""
    player = player_id(request)
    return PlayerPack.objects.filter(owner__isnull=False, owner=player).exclude(readers=player)


@require_POST
def bring_back(request: HttpRequest, key: str) -> HttpResponse:
    pack = get_object_or_404(PlayerPack, key=key, owner__isnull=False, owner=player_id(request))
    player = player_of(request)
    if player.own_packs.filter(readers=player).exclude(pk=pack.pk).count() >= MOST_PACKS:
        messages.error(
            request, f"One player has {MOST_PACKS} packs at most. Take another off your list first."
        )
        return redirect("packs")
    pack.readers.add(player)
    return redirect(pack)


def _readable(request: HttpRequest, key: str) -> tuple[PlayerPack, Pack]:
    if pack := PlayerPack.objects.filter(key=key, readers=player_id(request)).first():
        return pack, Pack.objects.get(key=key, is_current=True)
    raise Http404("A pack opens only for its maker, and for those who have its link.")


def _edition(registry: PackRegistry, header: Listing) -> Edition:
    return registry.edition(header.extends, [header.ref]) if header.extends else registry.edition(header.ref)


def _draft(registry: PackRegistry, version: Pack) -> Draft:
    header = Listing.model_validate(version.header)
    edition = _edition(registry, header)
    return Draft(version.files, edition, _ruleset_source(edition.digests[0]) if header.extends else None)


@require_http_methods(["GET", "HEAD", "POST"])
def pack_page(request: HttpRequest, key: str) -> HttpResponse:
    (pack, latest), registry = _readable(request, key), registry_of(request)
    header, is_owner = Listing.model_validate(latest.header), pack.owner_id == player_id(request)
    if request.method == "POST":
        return _act(request, pack, header, registry, is_owner=is_owner)
    context: dict[str, Any] = {
        "pack": pack,
        "header": header,
        "is_owner": is_owner,
        "is_outdated": is_outdated(header),
        "link": link_to(request, reverse("pack-link", args=[pack.token])),
        "versions": Pack.objects.filter(key=key)
        .order_by("-version")
        .only("version", "summary", "installed_at")[:_VERSIONS_SHOWN],
    }
    if "leave" in request.GET:
        return render(request, "workshop/leave.html", context)
    try:
        edition = _edition(registry, header)
        base = registry.edition(header.extends) if header.extends else None
    except NotInstalledError as error:
        return render(request, "workshop/pack.html", context | {"error": error})
    if is_owner and (own := edition.lists.get(request.GET.get("list", ""))):
        context |= {
            "list": own,
            "is_own": not base or own.key not in base.lists,
            "groups": contents_of(_draft(registry, latest), own),
        }
        return render(request, "workshop/list.html", context)
    own_lists = [each for each in edition.lists.values() if not base or each.key not in base.lists]
    start = {"ruleset": edition.key, "layer": edition.layers, "list": [each.key for each in own_lists[:1]]}
    context |= {
        "edition": edition,
        "start": urlencode(start, doseq=True),
        "own_lists": own_lists,
        "idle": idle_declarations(load_pack(latest.digest), edition) if is_owner else [],
        "changes": changes_in(_draft(registry, latest)) if is_owner else [],
        "chapters": differences_between(base, edition) if base and not header.is_army else [],
    }
    return render(request, "workshop/pack.html", context)


def _act(
    request: HttpRequest, pack: PlayerPack, header: Listing, registry: PackRegistry, *, is_owner: bool
) -> HttpResponse:
    command, _, number = request.POST.get("do", "").partition(" ")
    if command == "remove":
        pack.readers.remove(player_of(request))
        way_back = " You can bring it back under Removed packs." * is_owner
        messages.info(request, f"The pack is off your list. Warbands that use it still work.{way_back}")
        return redirect("packs")
    if not is_owner:
        raise Http404("Only its maker can change a pack. Download it, and upload it as your own.")
    try:
        if command == "upload":
            revise(pack, _uploaded(request, registry, header), registry, "Uploaded")
            _announce_upload(request, pack, registry)
        elif command == "restore":
            old = get_object_or_404(Pack, key=pack.key, version=whole_number(number) or 0)
            revise(pack, old.files, registry, f"Went back to version {old.version}")
        elif command == "relink":
            with transaction.atomic():
                PlayerPack.objects.filter(pk=pack.pk).update(token=new_token())
                pack.readers.set([player_of(request)])
    except PackError as error:
        messages.error(request, f"The pack was not changed: {error}")
    return redirect(pack)


@require_http_methods(["GET", "HEAD", "POST"])
def change(request: HttpRequest, key: str, kind: str) -> HttpResponse:
    (pack, latest), registry = _readable(request, key), registry_of(request)
    form_class = form_for(kind, request.GET.dict())
    if not form_class or pack.owner_id != player_id(request):
        raise Http404("Only its maker can change a pack.")
    number = whole_number(request.POST.get("version", "")) or latest.version
    shown = get_object_or_404(Pack, key=key, version=number)
    try:
        form = form_class(
            _draft(registry, shown), request.POST if request.method == "POST" else None, request.GET.dict()
        )
    except NotInstalledError:
        return redirect(pack)
    except PackError as error:
        messages.error(request, f"That cannot be changed: {error}.")
        return redirect(pack)
    if form.is_valid():
        try:
            messages.info(request, _save(pack, form, registry))
        except (PackError, NotInstalledError) as error:
            form.add_error(None, str(error))
        else:
            return redirect(pack)
    context = {"pack": pack, "header": Listing.model_validate(latest.header), "form": form, "version": number}
    return render(request, "workshop/change.html", context, status=422 if form.errors else 200)


@transaction.atomic
def _save(pack: PlayerPack, form: ChangeForm, registry: PackRegistry) -> str:
    # Read again, so that a change from another tab is built on and not lost.
    lock_pack(pack.key)
    latest = Pack.objects.get(key=pack.key, is_current=True)
    draft = _draft(registry, latest)
    summary = form.change(draft)
    if (files := draft.files) == latest.files:
        return f"Nothing was changed, so this is still version {latest.version}."
    revise(pack, files, registry, summary)
    return f"{summary}."


@require_safe
def download(request: HttpRequest, key: str) -> HttpResponse:
    content, extension = packed(_readable(request, key)[1].files)
    response = HttpResponse(content, content_type=f"application/{extension}")
    response["Content-Disposition"] = (
        content_disposition_header(True, f"{key.rpartition('.')[0]}.{extension}") or ""
    )
    return response


@one_tap_link(lambda request, pack: pack.readers.add(player_of(request)))
def pack_link(token: str) -> PlayerPack:
    return get_object_or_404(PlayerPack, token=token)
