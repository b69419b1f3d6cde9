"""Reading a game from its rows, and adding events to it."""

import re
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from battles.game import Game
from battles.models import Battle, BattleEvent
from battles.setup import Army
from campaigns.leagues.locks import lock_and_reload
from warbands.revisions import sheet_under
from warbands.rules import Sheet

MOST_EVENTS = 10_000
_KEY = re.compile(r"[A-Za-z0-9]{1,40}")
_LONGEST_COMMAND = 200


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
    """Also the keys of its events, in order. `until` stops after so many."""
    setup = battle.setup
    ours, theirs = setup.ours, setup.theirs
    their_sheet = sheet_under(theirs.document, list(theirs.pack_versions)) if theirs else None
    game, keys = Game(setup, sheet_under(ours.document, list(ours.pack_versions)), their_sheet), []
    for key, command, at in battle.events.order_by("pk").values_list("key", "command", "received_at")[:until]:
        game.apply(command, key, at)
        keys.append(key)
    return game, keys


@transaction.atomic
def record(
    battle: Battle, events: Sequence[tuple[str, str]], *, is_by_guest: bool = False
) -> tuple[Game, list[str], str]:
    """Each event is a key and a command. Returns the game, its keys, and why any event was refused."""
    lock_and_reload(battle)
    game, keys = game_of(battle)
    known, new, refusal, now = set(keys), [], "", timezone.now()
    for key, command in events:
        if key in known:
            continue
        if not (_KEY.fullmatch(key) and len(command) <= _LONGEST_COMMAND and game.understands(command)):
            refusal = "A tap was not understood, and was left out. Reload the page."
        elif len(keys) >= MOST_EVENTS:
            refusal = f"A game holds {MOST_EVENTS:,} taps at most. End it, and start another."
        elif game.is_out_of_reach(command):
            refusal = "Nothing was undone: another device has made too many taps since this page’s last."
        else:
            game.apply(command, key, now)
            new.append(
                BattleEvent(battle=battle, key=key, command=command, received_at=now, is_by_guest=is_by_guest)
            )
            known.add(key)
            keys.append(key)
    BattleEvent.objects.bulk_create(new)
    return game, keys, refusal
