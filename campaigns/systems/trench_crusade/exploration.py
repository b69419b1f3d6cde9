"""The Exploration Step: the dice, what changes them, the location and the loot."""

from collections import Counter
from collections.abc import Callable, Iterable

from armoury.schema.campaign import Location
from campaigns.sequence.questions import MOST_DICE, Option
from campaigns.systems.trench_crusade.play import Play
from campaigns.systems.trench_crusade.rewards import discover
from warbands.rules.perks import perks_of


def exploration_step(play: Play, *, won: bool) -> None:
    play.begin("Exploration", "exploration")
    band = play.rules.exploration_band(play.campaign.game - 1)
    options = [Option(table, f"The {table} table", _contents(play, table)) for table in band.tables]
    table = play.choose(
        "exploration table", "Where do you explore?", play.explain("Choose before you roll."), options
    )
    total = _Dice(play, table).roll(band.dice, rerolls=1 + won)
    location = _undiscovered(play, table, total)
    nothing = "" if location else ", and finds no location"
    play.say(f"The Exploration Roll is {total} on the {table} table{nothing}.")
    if location and (
        finds := {find.key: find for find in location.finds if find.lists.matches(play.catalogue.traits)}
    ):
        options = [Option(find.key, find.name, find.text) for find in finds.values()]
        hint = play.explain("Choose one.", location)
        discover(play, location, finds[play.choose(f"location {location.key}", location.name, hint, options)])
    loot = total * play.figures.loot_per_pip + sum(perk.extra_loot for perk in perks_of(play.sheet))
    play.gain_loot(f"Loot for an Exploration Roll of {total}", loot)


def _undiscovered(play: Play, table: str, total: int) -> Location | None:
    location = play.rules.location_at(table, total)
    known = {found.location for found in play.campaign.discoveries}
    return location if location and location.key not in known else None


def _contents(play: Play, table: str) -> str:
    rolls = sorted(each.roll for each in play.rules.locations.values() if each.table == table)
    return ", ".join(f"{roll} {each.name}" for roll in rolls if (each := _undiscovered(play, table, roll)))


class _Dice:
    """The Exploration Dice, as re-rolls and Exploration Skills change them."""

    def __init__(self, play: Play, table: str) -> None:
        self.play, self.table = play, table
        self.skills = Counter(perk.exploration for perk in perks_of(play.sheet))
        self.dice: list[int] = []

    def roll(self, count: int, rerolls: int) -> int:
        play, count = self.play, min(count + self.skills["extra dice"], MOST_DICE)
        hint = play.explain(
            f"Roll {count} dice. Each pip is {play.main.amount(play.figures.loot_per_pip)} of loot."
        )
        self.dice = play.roll("exploration", "Exploration Roll", hint, count)
        play.say(f"The Exploration Dice roll {self._shown}.")
        self._reroll(rerolls + self.skills["re-roll"])
        for turn in range(self.skills["lucky"]):
            self._lucky(f"exploration lucky {turn}")
        for turn in range(self.skills["set dice"]):
            self._set(f"exploration set {turn}")
        for turn in range(self.skills["duplicate"]):
            self._duplicate(f"exploration duplicate {turn}")
        return self._shift()

    @property
    def _shown(self) -> str:
        return ", ".join(map(str, self.dice))

    def _prospect(self, total: int) -> str:
        location = _undiscovered(self.play, self.table, total)
        loot = self.play.main.amount(total * self.play.figures.loot_per_pip)
        return f"{total}: {location.name if location else 'no location'}, and {loot}"

    def _choose(self, key: str, hint: str, options: Iterable[Option]) -> str:
        keep = Option("keep", "Keep the dice", self._prospect(sum(self.dice)))
        with self.play.following(" ".join(map(str, sorted(self.dice)))):
            return self.play.choose(key, f"The dice show {self._shown}", hint, [keep, *options])

    def _roll_against(self, face: int, key: str, title: str, hint: str) -> int:
        with self.play.following(face):
            return self.play.roll(key, title, hint)[0]

    def _faces(self, label: str, faces: Iterable[int], detail: Callable[[int], str]) -> list[Option]:
        return [Option(str(face), f"{label} a {face}", detail(face)) for face in sorted(set(faces))]

    def _reach(self, face: int) -> str:
        """The locations that a new face on one die could give."""
        totals = [sum(self.dice) - face + new for new in range(1, 7)]
        found = [
            f"{total} {each.name}"
            for total in totals
            if (each := _undiscovered(self.play, self.table, total))
        ]
        return f"For {totals[0]} to {totals[-1]}" + (f": {', '.join(found)}" if found else "")

    def _reroll(self, rerolls: int) -> None:
        fresh = list(self.dice)
        for turn in range(min(rerolls, len(self.dice))):
            hint = self.play.explain(f"Re-rolls left: {rerolls - turn}. No die is re-rolled twice.")
            choice = self._choose(
                f"exploration re-roll {turn} which", hint, self._faces("Re-roll", fresh, self._reach)
            )
            if choice == "keep":
                return
            fresh.remove(face := int(choice))
            new = self._roll_against(
                face, f"exploration re-roll {turn}", f"Re-roll the {face}", self._reach(face) + "."
            )
            self.dice[self.dice.index(face)] = new
            self.play.say(f"A {face} is re-rolled, and becomes {new}.")

    def _lucky(self, key: str) -> None:
        hint = "Lucky: pick a die, roll another, and keep either."
        if (
            choice := self._choose(f"{key} which", hint, self._faces("Roll against", self.dice, self._reach))
        ) == "keep":
            return
        face = int(choice)
        new = self._roll_against(face, key, f"Lucky roll against the {face}", hint)
        swap = Option("swap", f"Take the {new} for the {face}", self._prospect(sum(self.dice) - face + new))
        with self.play.following(face, new):
            is_swapped = new != face and self._choose(f"{key} keep", hint, [swap]) == "swap"
        if is_swapped:
            self.dice[self.dice.index(face)] = new
            self.play.say(f"Lucky: a {face} gives way to a {new}.")

    def _set(self, key: str) -> None:
        # Only the total matters, so one way to reach each is enough.
        ways = {
            new - face: (face, new) for face in sorted(set(self.dice)) for new in range(1, 7) if new != face
        }
        options = [
            Option(f"{face} {new}", f"Turn a {face} to {new}", self._prospect(sum(self.dice) + change))
            for change, (face, new) in sorted(ways.items(), reverse=True)
        ]
        if (choice := self._choose(key, "Set Dice: turn one die to any face.", options)) != "keep":
            face, new = map(int, choice.split())
            self.dice[self.dice.index(face)] = new
            self.play.say(f"Set Dice: a {face} is turned to {new}.")

    def _duplicate(self, key: str) -> None:
        options = self._faces("Duplicate", self.dice, lambda face: self._prospect(sum(self.dice) + face))
        if (choice := self._choose(key, "Duplicate: one die counts twice.", options)) != "keep":
            self.dice.append(int(choice))
            self.play.say(f"Duplicate: a {choice} counts twice.")

    def _shift(self) -> int:
        total = sum(self.dice)
        shifts = [shift for shift in range(self.skills["seek"], -self.skills["circle back"] - 1, -1) if shift]
        options = [
            Option(
                str(shift),
                f"{'Seek' if shift > 0 else 'Circle Back'}: {shift:+d}",
                self._prospect(total + shift),
            )
            for shift in shifts
            if total + shift >= 0
        ]
        if (choice := self._choose("exploration shift", "You may change the total.", options)) == "keep":
            return total
        self.play.say(f"The total changes by {int(choice):+d}.")
        return total + int(choice)
