"""Reading a game from its rows, and adding taps to it."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from battles.game import Game
from battles.models import Battle, Tap
from battles.setup import Army
from warbands.revisions import sheet_under
from warbands.rules import Sheet

MOST_TAPS = 10_000


def army_of(sheet: Sheet) -> Army:
    """The Force alone matters at the table, and an opponent's records are not ours to keep."""
    document = sheet.document
    if document.campaign:
        bare = document.campaign.model_copy(
            update={"ledger": (), "games": (), "owed": (), "fallen": (), "unfinished": None}
        )
        document = document.model_copy(update={"campaign": bare})
    return Army(document=document, pack_versions=sheet.catalogue.edition.digests)


def game_of(battle: Battle, until: int | None = None) -> tuple[Game, list[str]]:
    """Also the keys of its taps, in order. `until` stops after so many."""
    setup = battle.setup
    ours, theirs = setup.ours, setup.theirs
    their_sheet = sheet_under(theirs.document, list(theirs.pack_versions)) if theirs else None
    game, keys = Game(setup, sheet_under(ours.document, list(ours.pack_versions)), their_sheet), []
    for key, command, at in battle.taps.order_by("pk").values_list("key", "command", "received_at")[:until]:
        game.apply(command, key, at)
        keys.append(key)
    return game, keys


@transaction.atomic
def record(battle: Battle, taps: Sequence[tuple[str, str]]) -> tuple[Game, list[str], str]:
    """Each tap is a key and a command. Returns the game, its keys, and why any tap was refused."""
    Battle.objects.select_for_update().get(pk=battle.pk)
    game, keys = game_of(battle)
    known, new, refusal, now = set(keys), [], "", timezone.now()
    for key, command in taps:
        if key in known:
            continue
        if not (
            key.isascii()
            and key.isalnum()
            and len(key) <= 40
            and len(command) <= 200
            and game.understands(command)
        ):
            refusal = "A tap was not understood, and was left out. Reload the page."
        elif len(keys) >= MOST_TAPS:
            refusal = f"A game holds {MOST_TAPS:,} taps at most. End it, and start another."
        elif game.is_out_of_reach(command):
            refusal = "Nothing was undone: another device has made too many taps since this page’s last."
        else:
            game.apply(command, key, now)
            new.append(Tap(battle=battle, key=key, command=command, received_at=now))
            known.add(key)
            keys.append(key)
    Tap.objects.bulk_create(new)
    return game, keys, refusal
