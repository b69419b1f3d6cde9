"""A run through the steps, with this system's tables and the changes that several steps make."""

from collections.abc import Sequence
from datetime import date

from armoury.names import joined
from armoury.schema.base import Selector
from campaigns.sequence import play
from campaigns.systems.wyrdwars.levels import experience_of
from campaigns.systems.wyrdwars.records import add_upgrade
from campaigns.systems.wyrdwars.schema import Figures
from campaigns.systems.wyrdwars.standings import Standings
from campaigns.systems.wyrdwars.state import State
from campaigns.systems.wyrdwars.tables import Tables
from campaigns.systems.wyrdwars.wording import battles
from warbands.document import MAX_ARSENAL, MAX_GAMES, MAX_XP, Events, Unfinished
from warbands.edits.titles import tallied
from warbands.offers import storage_offer
from warbands.rules import Sheet, SheetModel


class Play(play.Play):
    rules: Tables
    figures: Figures

    def __init__(self, sheet: Sheet, unfinished: Unfinished, day: date | None) -> None:
        super().__init__(sheet, unfinished, day)
        self.casualties = set((unfinished.events or Events()).out_of_action)
        self.opponents = unfinished.result.opponents if unfinished.result else ()
        self.standings = Standings(self, unfinished.result)
        # Wyrdstone is sold or lost within the steps, so no document holds it.
        self.shards = 0

    @property
    def state(self) -> State:
        return State.of(self.document)

    def is_hero(self, model: SheetModel) -> bool:
        return self.figures.heroes.matches(model.loadout.traits)

    def is_standing(self, model: SheetModel) -> bool:
        return model.id in self.fielded and model.id not in self.casualties

    def is_alive(self, model: SheetModel) -> bool:
        return any(each.id == model.id for each in self.document.models)

    def has(self, model: SheetModel, knack: Selector) -> bool:
        return knack.matches(self.model(model.id).loadout.traits)

    def offer_key(self, item_name: str) -> str:
        return storage_offer(self.catalogue, self.edition.items[item_name].key)

    def gain_gold(self, source: str, amount: int) -> None:
        self.gain(source, {self.main.key: amount})

    def find(self, source: str, item_names: Sequence[str]) -> None:
        room = max(0, MAX_ARSENAL - len(self.document.arsenal))
        if kept := item_names[:room]:
            self.store([self.found_copy(self.offer_key(name)) for name in kept])
            self.say(f"{source}: found {joined(tallied(kept))}.")
        if left := item_names[room:]:
            self.say(f"{source}: there is no room to store {joined(tallied(left))}.")

    def gain_xp(self, model: SheetModel, xp: int, cause: str) -> None:
        total = min(experience_of(self.model(model.id)) + xp, MAX_XP)
        self.update_career(model.id, xp=total)
        self.say(f"{self.name(model)} gains {xp} XP ({cause}), and has {total}.")

    def learn(self, model: SheetModel, offer_key: str, *, is_gift: bool = False) -> None:
        add_upgrade(self, model.id, offer_key, is_gift=is_gift)
        name = self.catalogue.offer(offer_key).item.name
        self.say(f"{self.name(model)} gains {name}{'' if name.endswith('!') else '.'}")

    def rest(self, model: SheetModel, games: int) -> None:
        misses = min(self.model(model.id).career.misses + games, MAX_GAMES)
        self.update_career(model.id, misses=misses, benched=True)
        self.say(f"{self.name(model)} misses {battles(misses)}.")

    def take_kit(self, model: SheetModel, kit: Selector) -> str:
        """Take away the matching equipment, and name it. Skills and advances stay."""
        taken = [
            (copy, piece)
            for copy, piece in self.model(model.id).copies
            if kit.matches(piece.traits) and not piece.offer.category.is_upgrade
        ]
        self.discard(copy.id for copy, _ in taken)
        return joined(tallied(piece.name for _, piece in taken))

    def lose_kit(self, model: SheetModel, kit: Selector) -> None:
        if lost := self.take_kit(model, kit):
            self.say(f"{self.name(model)} loses {lost}.")

    def kill(self, model: SheetModel, cause: str, *, keeps_kit: bool) -> None:
        if keeps_kit:
            self.lose_kit(model, self.figures.heirlooms)
        self.remove(model, cause, "dies", keeps_kit=keeps_kit, is_killed=True)
