"""The packs that arrive inside an organiser's files. Those that a list needs become the organiser's."""

from collections.abc import Collection, Iterable

from django.db import transaction
from django.http import HttpRequest

from armoury.installed import lock_pack
from importers.restoring import own_packs
from rosters.formats.decode import UnreadableError
from rosters.formats.roster_schema import PackLine
from rosters.packs.carried import Unpacker
from warbands.access import player_of
from warbands.packs import registry_of
from warbands.players import lock_players


class CarriedPacks:
    """Files are read with its `unpacker`, which is slow and takes no lock. `store` then keeps the packs."""

    def __init__(self, request: HttpRequest, lines: Iterable[PackLine] = ()) -> None:
        self._request = request
        self._own_keys = list(own_packs(request).order_by("key").values_list("key", flat=True))
        self.unpacker = Unpacker(registry_of(request), lines, self._own_keys)

    @transaction.atomic
    def store(self, digests: Collection[str]) -> None:
        lock_players((organiser := player_of(self._request)).pk)
        for key in self._own_keys:
            lock_pack(key)
        if self.unpacker.is_outdated(registry_of(self._request)):
            raise UnreadableError("your packs changed while it was being read; send it again")
        self.unpacker.store(digests, organiser)
