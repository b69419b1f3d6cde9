"""What the buttons on the pages of packs do. Each function returns the response to its button."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from armoury.models import Pack
from armoury.registry import PackRegistry
from armoury.schema.ruleset import Listing
from rosters.formats.decode import MAX_FILE_BYTES
from rosters.packs.adding import add_for, revise
from rosters.packs.files import Files, files_in
from warbands.access import player_id, player_of
from warbands.commands import Command, CommandForm
from warbands.models import PlayerPack, new_token
from workshop.draft import empty_layer
from workshop.errors import ChangeError
from workshop.forms.fields import name_field


class NewPackForm(CommandForm):
    name = name_field("Name of the pack")

    def offer_rulesets(self, registry: PackRegistry) -> None:
        choices = [(each.key, each.title) for each in registry.rulesets]
        self.fields["ruleset"] = forms.ChoiceField(label="For", choices=choices)


class VersionForm(CommandForm):
    words = ("version",)
    version = forms.IntegerField()


def make_pack(request: HttpRequest, registry: PackRegistry, name: str, ruleset: str) -> HttpResponse:
    _, header = registry.version_named(ruleset)
    return redirect(add_for(player_of(request), empty_layer(name, header), registry, "Began"))


def upload_pack(request: HttpRequest, registry: PackRegistry) -> HttpResponse:
    files = _uploaded_files(request, registry)
    pack = add_for(player_of(request), files, registry, "Uploaded")
    _announce_upload(request, pack, registry.newest(pack.key))
    return redirect(pack)


def upload_version(request: HttpRequest, registry: PackRegistry, pack: PlayerPack) -> HttpResponse:
    earlier = registry.newest(pack.key)
    revise(pack, _uploaded_files(request, registry, earlier), registry, "Uploaded")
    _announce_upload(request, pack, earlier)
    return redirect(pack)


def restore(request: HttpRequest, registry: PackRegistry, pack: PlayerPack, version: int) -> HttpResponse:
    old = get_object_or_404(Pack, key=pack.key, version=version)
    revise(pack, old.files, registry, f"Went back to version {version}")
    return redirect(pack)


def replace_link(request: HttpRequest, registry: PackRegistry, pack: PlayerPack) -> HttpResponse:
    with transaction.atomic():
        PlayerPack.objects.filter(pk=pack.pk).update(token=new_token())
        pack.readers.set([player_of(request)])
    return redirect(pack)


def take_off_list(request: HttpRequest, registry: PackRegistry, pack: PlayerPack) -> HttpResponse:
    pack.readers.remove(player_of(request))
    way_back = " You can bring it back under Removed packs." if pack.owner_id == player_id(request) else ""
    messages.info(request, f"The pack is off your list. Warbands that use it still work.{way_back}")
    return redirect("packs")


def _uploaded_files(request: HttpRequest, registry: PackRegistry, replacing: Listing | None = None) -> Files:
    if (file := request.FILES.get("file")) is None:
        raise ChangeError("choose a file first")
    return files_in(file.read(MAX_FILE_BYTES + 1), registry, replacing)


def _announce_upload(request: HttpRequest, pack: PlayerPack, earlier: Listing | None) -> None:
    version = Pack.objects.only("version").get(key=pack.key, is_current=True).version
    if earlier and version == earlier.version:
        messages.info(request, f"The file is the same as version {version}, so nothing changed.")
    elif earlier:
        messages.info(request, f"This is now version {version}. Warbands on an earlier one are offered it.")


ADDING_COMMANDS = {
    "make": Command(NewPackForm, make_pack),
    "upload": Command(CommandForm, upload_pack),
}
PACK_COMMANDS = {
    "upload": Command(CommandForm, upload_version),
    "restore": Command(VersionForm, restore),
    "relink": Command(CommandForm, replace_link),
    "remove": Command(CommandForm, take_off_list),
}
