"""A player's packs: making, changing, sharing and downloading them."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from armoury.models import Pack
from armoury.packs.army_forge import is_outdated
from armoury.packs.source import PackError
from armoury.registry import NotInstalledError
from compendium.differences import differences_between
from rosters.downloads import named_file
from rosters.packs.adding import MOST_PACKS
from rosters.packs.files import packed
from warbands.access import player_id, player_of
from warbands.access_links import one_tap_link
from warbands.commands import parse_command
from warbands.errors import NotFoundError
from warbands.links import link_to
from warbands.models import Player, PlayerPack
from warbands.packs import registry_of
from warbands.text import whole_number
from workshop.commands import ADDING_COMMANDS, PACK_COMMANDS, NewPackForm
from workshop.contents import contents_of, faults_and_changes
from workshop.editing import draft_of, edition_of, save_change
from workshop.forms import form_for
from workshop.pasting.vocabulary import pasteable_editions

_VERSIONS_SHOWN = 50


@require_http_methods(["GET", "HEAD", "POST"])
def packs(request: HttpRequest) -> HttpResponse:
    registry, error = registry_of(request), None
    form = NewPackForm(initial={"ruleset": request.GET.get("ruleset", "")})
    command = parse_command(ADDING_COMMANDS, request.POST) if request.method == "POST" else None
    if command and isinstance(command.form, NewPackForm):
        form = command.form
    form.offer_rulesets(registry)
    if command and command.form.is_valid():
        try:
            return command.run(request, registry)
        except PackError as refusal:
            error = refusal
    removed = _own_packs(request).exclude(readers=player_id(request))
    context = {
        "form": form,
        "error": error,
        "packs": [each for each in registry.headers.values() if each.is_private],
        "pasteable": pasteable_editions(registry),
        "removed": Pack.objects.filter(key__in=removed.values("key"), is_current=True).only("key", "header"),
    }
    return render(request, "workshop/packs.html", context, status=422 if error or form.errors else 200)


def _own_packs(request: HttpRequest) -> QuerySet[PlayerPack]:
    return PlayerPack.objects.filter(owner__isnull=False, owner=player_id(request))


@require_POST
@transaction.atomic
def bring_back(request: HttpRequest, key: str) -> HttpResponse:
    pack = get_object_or_404(_own_packs(request), key=key)
    # The lock keeps two requests from both taking the last free slot.
    player = get_object_or_404(Player.objects.select_for_update(), pk=pack.owner_id)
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
    raise NotFoundError("A pack opens only for its maker, and for those who have its link.")


@require_http_methods(["GET", "HEAD", "POST"])
def pack_page(request: HttpRequest, key: str) -> HttpResponse:
    pack, latest = _readable(request, key)
    is_owner = pack.owner_id == player_id(request)
    if request.method == "POST":
        return _run_command(request, pack, is_owner=is_owner)
    versions = Pack.objects.filter(key=key).order_by("-version").only("version", "summary", "installed_at")
    context = {
        "pack": pack,
        "header": latest.listing,
        "is_owner": is_owner,
        "is_outdated": is_outdated(latest.listing),
        "link": link_to(request, reverse("pack-link", args=[pack.token])),
        "versions": versions[:_VERSIONS_SHOWN],
    }
    if "leave" in request.GET:
        return render(request, "workshop/leave.html", context)
    try:
        template, contents = _contents(request, latest, is_owner=is_owner)
    except NotInstalledError as error:
        template, contents = "workshop/pack.html", {"error": error}
    return render(request, template, context | contents)


def _contents(request: HttpRequest, latest: Pack, *, is_owner: bool) -> tuple[str, dict[str, Any]]:
    """The template and context for the whole pack, or for the one list that its owner has asked for."""
    registry, header = registry_of(request), latest.listing
    edition = edition_of(registry, header)
    base = registry.edition(header.extends) if header.extends else None
    own_lists = [each for each in edition.lists.values() if not base or each.key not in base.lists]
    if is_owner and (asked := edition.lists.get(request.GET.get("list", ""))):
        groups = contents_of(draft_of(registry, latest), asked)
        return "workshop/list.html", {"list": asked, "is_own": asked in own_lists, "groups": groups}
    start = {"ruleset": edition.key, "layer": edition.layers, "list": [each.key for each in own_lists[:1]]}
    faults, changes = faults_and_changes(latest, edition) if is_owner else ([], [])
    return "workshop/pack.html", {
        "edition": edition,
        "start": urlencode(start, doseq=True),
        "paste_query": urlencode({"ruleset": header.extends, "pack": header.key}),
        "own_lists": own_lists,
        "idle": faults,
        "changes": changes,
        "sections": differences_between(base, edition) if base and not header.is_army else [],
    }


def _run_command(request: HttpRequest, pack: PlayerPack, *, is_owner: bool) -> HttpResponse:
    command = parse_command(PACK_COMMANDS, request.POST)
    if command.name != "remove" and not is_owner:
        raise NotFoundError("Only its maker can change a pack. Download it, and upload it as your own.")
    try:
        return command.run(request, registry_of(request), pack)
    except PackError as error:
        messages.error(request, f"The pack was not changed: {error}")
        return redirect(pack)


@require_http_methods(["GET", "HEAD", "POST"])
def change(request: HttpRequest, key: str, kind: str) -> HttpResponse:
    (pack, latest), registry = _readable(request, key), registry_of(request)
    form_class = form_for(kind, request.GET.dict())
    if not form_class or pack.owner_id != player_id(request):
        raise NotFoundError("Only its maker can change a pack.")
    number = whole_number(request.POST.get("version", "")) or latest.version
    shown = get_object_or_404(Pack, key=key, version=number)
    data = request.POST if request.method == "POST" else None
    try:
        form = form_class(draft_of(registry, shown), data, request.GET.dict())
    except NotInstalledError:
        return redirect(pack)
    except PackError as error:
        messages.error(request, f"That cannot be changed: {error}.")
        return redirect(pack)
    if form.is_valid():
        try:
            messages.info(request, save_change(pack, form, registry))
        except (PackError, NotInstalledError) as error:
            form.add_error(None, str(error))
        else:
            return redirect(pack)
    context = {"pack": pack, "header": latest.listing, "form": form, "version": number}
    return render(request, "workshop/change.html", context, status=422 if form.errors else 200)


@require_safe
def download(request: HttpRequest, key: str) -> HttpResponse:
    content, extension = packed(_readable(request, key)[1].files)
    return named_file(content, f"application/{extension}", f"{key.rpartition('.')[0]}.{extension}")


@one_tap_link(lambda request, pack: pack.readers.add(player_of(request)))
def pack_link(token: str) -> PlayerPack:
    return get_object_or_404(PlayerPack, token=token)
