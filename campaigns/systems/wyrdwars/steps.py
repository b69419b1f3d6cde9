"""The steps in the order of the book (p. 34)."""

from campaigns.systems.wyrdwars.battle import collect_spoils, count_kills, settle_used_kit
from campaigns.systems.wyrdwars.experience import experience_step, take_level_ups
from campaigns.systems.wyrdwars.exploration import explore, resolve_location, sell_wyrdstone
from campaigns.systems.wyrdwars.injuries import injury_step
from campaigns.systems.wyrdwars.play import Play
from campaigns.systems.wyrdwars.promotions import promotion_step
from warbands.document import Events, Result
from warbands.rules import SheetModel


class Steps(Play):
    uses_rivals = True
    headings = {
        "Result": ("Result", "Battle"),
        "Explore": ("Exploration", "Location"),
        "Injuries": ("Injuries",),
        "Experience": ("Experience", "Promotions"),
        "Sell": ("Wyrdstone",),
    }

    def after_game(self, result: Result, events: Events) -> None:
        self.begin("Battle", "exploration")
        self.update_state(hire_discount="")
        self.say(f"Victory Points: the warband now has {self.standings.points}.")
        settle_used_kit(self, events)
        kills = count_kills(self, result)
        resolve_location(self, explore(self, collect_spoils(self, result)))
        injury_step(self)
        experience_step(self, kills)
        promotion_step(self, kills)
        self.keep_on(self.before)
        sell_wyrdstone(self)

    def new_rank(self, before: SheetModel | None, after: SheetModel) -> str:
        return "Promoted to Hero" if before and self.is_hero(after) and not self.is_hero(before) else ""

    def between_games(self, errand: str) -> None:
        take_level_ups(self)
