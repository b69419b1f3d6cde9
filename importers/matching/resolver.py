"""A draft as a roster file for one list. Nothing is dropped or guessed without a note."""

from collections import Counter
from typing import Any

from armoury.catalogue import Catalogue, campaign_catalogue
from armoury.edition import by_any_name, option_trait
from armoury.names import fold, slug
from armoury.schema.lists import Entry, Item, Option
from importers.draft import Draft, DraftItem, DraftModel, amounts_in
from importers.matching.campaign import CampaignResolver, has_campaign
from importers.matching.result import MatchLog, Unmatched, is_same
from importers.matching.vocabulary import Meaning, vocabulary_of
from importers.parsing.lookup import LEADING_ARTICLE, is_among, look_up
from rosters.formats.roster_schema import FORMAT
from warbands.document import MAX_BUDGET, MAX_NAME, MAX_NOTES, MAX_STORY
from warbands.rules.loadout import loadout_of
from warbands.rules.options import is_on_show, lends


class DraftResolver:
    def __init__(self, draft: Draft, catalogue: Catalogue) -> None:
        self.draft, self.edition = draft, catalogue.edition
        self.log = MatchLog(self.edition)
        self.campaign = CampaignResolver(draft, catalogue, self.log) if self.edition.campaign else None
        if self.campaign and has_campaign(draft, catalogue):
            catalogue = campaign_catalogue(self.edition, catalogue.list.key, self.campaign.finds)
        self.catalogue, self.vocabulary = catalogue, vocabulary_of(catalogue)
        # The index in the draft of each line of `models`, then of each of `unresolved`.
        self.order: list[int] = []
        self._borrowed: list[Item] = []

    def roster(self) -> dict[str, Any]:
        draft, own = self.draft, self.catalogue.list
        groups: dict[str, list[tuple[int, dict[str, Any]]]] = {"listed": [], "unknown": [], "dead": []}
        teams = list(dict.fromkeys(model.fireteam for model in draft.models if model.fireteam))
        is_numbered = all(team.isascii() and team.isdigit() and 0 < int(team) < 251 for team in teams)
        for index, model in enumerate(draft.models):
            line, is_known = self._model(index, model)
            if model.fireteam and model.status != "dead":
                line["fireteam"] = int(model.fireteam) if is_numbered else teams.index(model.fireteam) + 1
            group = "dead" if model.status == "dead" else "listed" if is_known else "unknown"
            if group == "dead" and not is_known:
                line["retired"] = True
            groups[group].append((index, line))
        self.order = [index for index, _ in groups["listed"] + groups["unknown"]]
        fields = {
            "format": FORMAT,
            "ruleset": self.edition.key,
            "layers": list(self.edition.layers),
            "faction": own.faction,
            "variant": own.name if own.is_variant else "",
            "name": self._own_name(draft.name),
            "story": self._story(),
            "player_name": self._own_name(draft.player_name),
            "models": [line for _, line in groups["listed"]],
            "unresolved": {"models": [line for _, line in groups["unknown"]]},
            "budget": self._budget(),
            "unread": list(filter(None, draft.unread)),
        }
        if self.campaign and self.catalogue.in_campaign:
            fields["arsenal"] = self._kit(None, None, draft.arsenal)[1]
            fields |= self.campaign.campaign_fields([line for _, line in groups["dead"]])
        elif groups["dead"] or draft.arsenal or has_campaign(draft, self.catalogue):
            self.log.left_out(
                f"{self.edition.name} has no campaign rules, so its campaign is kept only in notes"
            )
            stored = [item.names[0] for item in draft.arsenal]
            lost = [draft.models[index].title for index, _ in groups["dead"]]
            self.log.unmatched += [Unmatched("option", name, ()) for name in stored + lost]
        elif draft.patron:
            self.log.left_out(f"the file shows no campaign, so its Patron '{draft.patron[0]}' was left out")
        fields["options"] = self._options()
        return fields | {"notes": self._with_leftovers(draft.notes, None)}

    def _own_name(self, name: str, model: int | None = None) -> str:
        if len(name) > MAX_NAME:
            self.log.left_out(f"the name '{name}' is cut to {MAX_NAME} characters", model)
        return name[:MAX_NAME]

    def _story(self) -> str:
        if len(self.draft.story) > MAX_STORY:
            self.log.left_out(f"the story is cut to {MAX_STORY} characters")
        return self.draft.story[:MAX_STORY]

    def _with_leftovers(self, notes: str, model: int | None) -> str:
        names = [each.name for each in self.log.unmatched if each.model == model and not each.assumed]
        text = "\n".join(filter(None, [notes, f"Not understood: {', '.join(names)}" if names else ""]))
        if len(text) > MAX_NOTES:
            self.log.left_out(f"the notes are cut to {MAX_NOTES} characters", model)
        return text[:MAX_NOTES]

    def _budget(self) -> dict[str, int]:
        draft = self.draft
        budget = amounts_in(self.edition, draft.budget)
        if not budget and draft.unspent and draft.total and not self.catalogue.in_campaign:
            unspent = amounts_in(self.edition, draft.unspent)
            total = amounts_in(self.edition, draft.total)
            budget = {currency: amount + total.get(currency, 0) for currency, amount in unspent.items()}
        usual, own = self.edition.ruleset.budget, self.catalogue.budget
        is_usual = all(amount == usual.get(currency, 0) for currency, amount in budget.items())
        is_size = draft.budget and draft.is_foreign and not draft.has_exact_budget
        if is_size and is_usual and not self.catalogue.in_campaign and not is_same(usual, own):
            price, name = self.edition.price_text, self.catalogue.list.name
            self.log.guessed(f"in a game of {price(usual)}, {name} has {price(own)}")
            return own
        return {currency: amount for currency, amount in budget.items() if 0 <= amount <= MAX_BUDGET}

    def _model(self, index: int, model: DraftModel) -> tuple[dict[str, Any], bool]:
        if self.campaign and self.catalogue.in_campaign:
            model = self.campaign.with_skills_out_of_kit(model, self.catalogue)
        meaning = self.vocabulary.entry(model.entry)
        if meaning is None:
            hireable = (entry.name for entry in self.vocabulary.hireable)
            self.log.not_found("model", model.entry[0], hireable, index)
        elif meaning.is_guess and meaning.entry and not model.is_elite:
            read_as = " with ".join(each.name for each in (meaning.entry, *meaning.items))
            self.log.guessed(f"'{model.entry[0]}' was read as {read_as}", index)
        entry, kit = self._kit(index, meaning, model.kit)
        entry_names = (*model.entry, entry.name if entry else "")
        is_unnamed = self.draft.is_foreign and fold(model.name) in map(fold, entry_names)
        line = {
            "entry": entry.name if entry else slug(model.entry[0])[:100] or "unknown",
            "name": "" if is_unnamed else self._own_name(model.name, index),
            "count": model.count,
            # In a campaign each model goes its own way.
            "stacked": model.is_stacked or (self.draft.stacks_neighbours and not self.catalogue.in_campaign),
            "kit": kit,
        }
        if self.campaign and self.catalogue.in_campaign:
            line |= self.campaign.career_fields(index, model, self.catalogue)
        else:
            line |= {"xp": model.xp or 0} if self.edition.ruleset.levels else {}
            self.log.unmatched += [
                Unmatched("skill", each.names[0], (), index) for each in (*model.skills, *model.injuries)
            ]
        return line | {"notes": self._with_leftovers(model.notes, index)}, entry is not None

    def _kit(
        self, index: int | None, meaning: Meaning | None, listed: list[DraftItem]
    ) -> tuple[Entry | None, list[dict[str, Any]]]:
        entry = meaning.entry if meaning else None
        found: list[tuple[Item, DraftItem]] = []
        unknown = []
        needed = list(meaning.items if meaning and not self.draft.lists_upgrades else ())
        for each in listed:
            # Firestep's own text says what it means, whatever other builders call the bearer's fixed kit.
            bearer = entry if self.draft.is_foreign else None
            if (match := self.vocabulary.item(each.names, bearer)) is None:
                unknown.append(each)
                continue
            entry = match.entry or entry
            # A name for an upgrade and the item that it needs. The file may list that item too.
            needed += match.items[:-1] if self.draft.is_foreign else ()
            found += [(item, each) for item in match.items[-1:]]
            if match.is_guess:
                self.log.guessed(f"'{each.names[0]}' was read as {match.items[0].name}", index)
        implied = [item for item in needed if all(item is not other for other, _ in found)]
        found = [(item, DraftItem(names=[item.name])) for item in implied] + found
        if entry and self.draft.is_foreign:
            found = self._without_fixed_kit(index, entry, found)
        self._borrowed += [item for item, each in found if not each.is_found]
        kit = [self._kit_line(item, each) for item, each in found]
        names = {item.name for item, _ in found}
        kit += filter(None, (self._unknown_kit(index, each, entry, names) for each in unknown))
        return entry, kit

    def _unknown_kit(
        self, index: int | None, item: DraftItem, entry: Entry | None, found: set[str]
    ) -> dict[str, Any] | None:
        """The line for a name that matches no one item, or None if it is no purchase."""
        name, family = item.names[0], look_up(item.names, self.vocabulary.families) or set()
        # A name that leaves the kind open is a purchase, unless another line gives the kind.
        if family & found or (entry and not family and self._is_own_rule(entry, item)):
            return None
        # A builder lists rules and placeholders for nothing. A player who types "free" means kit.
        if item.is_free and not self.draft.may_price_without_kit:
            self.log.left_out(f"'{name}' costs nothing and matches no item, so it was left out", index)
            return None
        if kinds := self._kinds_at_one_price(family):
            self.log.unmatched.append(Unmatched("item", name, kinds, index, assumed=kinds[0]))
            return {"name": kinds[0]}
        self.log.not_found("item", name, (each.name for each in self.vocabulary.on_sale), index, family)
        return {"name": slug(LEADING_ARTICLE.sub("", name))[:100] or "unknown", "retired": True}

    def _kinds_at_one_price(self, family: set[str]) -> tuple[str, ...]:
        """Then the kind changes no total, and the list can be priced before the player has said which."""
        offers = [offer for offer in self.catalogue.offers.values() if offer.item.name in family]
        is_one_price = all(offer.line.cost == offers[0].line.cost for offer in offers)
        return tuple(sorted({offer.item.name for offer in offers})) if is_one_price else ()

    def _kit_line(self, item: Item, stated: DraftItem) -> dict[str, Any]:
        """A name that belongs to one line of the armoury is kept, since it settles the terms."""
        offers = self.catalogue.offers_by_item.get(item.key, ())
        aliases = {fold(alias): alias for offer in offers for alias in offer.line.aliases}
        if self.edition.items_by_any_name.get(fold(stated.names[0]), item) is not item:
            aliases = {}  # a roster file would take it for the other item
        name = aliases.get(fold(stated.names[0]), item.name)
        line: dict[str, Any] = {"name": name, "found": stated.is_found, "unsold": stated.is_unsold}
        origins = [*(offer.origin for offer in offers), *self.edition.factions]
        if stated.origin and fold(stated.origin) in map(fold, origins):
            line["from"] = stated.origin
        if not self.draft.is_foreign and stated.cost is not None:
            line["cost"] = amounts_in(self.edition, stated.cost)
        return line

    def _is_own_rule(self, entry: Entry, item: DraftItem) -> bool:
        """Other builders list some abilities and built-in weapons as kit."""
        names = [rule.name for rule in entry.abilities]
        names += [mode.name for name in entry.kit for mode in self.edition.items[name].modes]
        return any(is_among(name, set(map(fold, names))) for name in item.names)

    def _without_fixed_kit(
        self, index: int | None, entry: Entry, found: list[tuple[Item, DraftItem]]
    ) -> list[tuple[Item, DraftItem]]:
        """Also turns the parts of a set, such as a loadout, into the upgrade that stands for them."""
        loadout = loadout_of(self.catalogue, entry.key)
        names = Counter(item.name for item, _ in found)
        upgrades = (offer for offer in self.catalogue.offers.values() if offer.is_upgrade)
        sets = [offer.item for offer in upgrades if offer.item.includes and is_on_show(offer, loadout)]
        needs_one = any(
            getattr(each, "min", 0) or hasattr(each, "requires") for each, _ in loadout.own_constraints
        )
        if needs_one and not any(names[item.name] for item in sets):
            whole = [item for item in sets if Counter(item.includes) <= names]
            found = [(item, DraftItem(names=[item.name])) for item in whole[:1]] + found
        fixed = Counter([*entry.kit, *(name for item, _ in found for name in item.includes)])
        kept = []
        for item, stated in found:
            if fixed[item.name] > 0:
                fixed[item.name] -= 1
            elif stated.is_free and not stated.is_found and self._cannot_be_had(item):
                cause = f"the file has {item.name} for nothing, and it was left out as built-in kit"
                self.log.left_out(cause, index)
            else:
                kept.append((item, stated))
        return kept

    def _cannot_be_had(self, item: Item) -> bool:
        """In a campaign, free kit may have been found."""
        return not self.catalogue.in_campaign and not self.catalogue.offers_by_item.get(item.key)

    def _options(self) -> list[str]:
        """Those that the file states, then the choices that its borrowed kit makes."""
        options: list[str] = []
        stated: list[Item] = []
        own, lists = self.catalogue.list.options, (self.catalogue.list, *self.edition.lists.values())
        for text in self.draft.options:
            kind, _, value = (part.strip() for part in text.rpartition(":"))
            named = look_up([kind], by_any_name(option for found in lists for option in found.options))
            for option in [named] if named else own:
                choice = look_up([value], {fold(each): each for each in option.choices})
                meaning = self.vocabulary.item([value]) if option.borrows else None
                items = meaning.items[:1] if meaning else ()
                if choice or items:
                    options.append(option_trait(option.name, choice or items[0].name))
                    stated += items
                    break
            else:
                self.log.not_found("option", text, (option_trait(o.name, c) for o in own for c in o.choices))
        if not self.draft.is_foreign:
            return options
        for option, item in _implied_choices(self.catalogue, stated, self._borrowed):
            self.log.guessed(f"{item.name} was taken as a choice for {option.name}, since a model has it")
            options.append(option_trait(option.name, item.name))
        return options


def _implied_choices(
    catalogue: Catalogue, stated: list[Item], carried: list[Item]
) -> list[tuple[Option, Item]]:
    """The choices that borrowed kit makes. Only options that the stated choices leave open are filled."""
    holders: dict[str, Item] = {}

    def place(item: Item, tried: set[str]) -> bool:
        """An item that two options could lend makes way for one that only its present option can."""
        offers = catalogue.offers_by_item.get(item.key, ())
        for key, option in catalogue.options.items():
            if key not in tried and any(lends(option, offer) for offer in offers):
                tried.add(key)
                if key not in holders or place(holders[key], tried):
                    holders[key] = item
                    return True
        return False

    chosen = {item.key: item for item in stated}
    offers_of = catalogue.offers_by_item
    borrowed = {item.key: item for item in carried if all(o.lender for o in offers_of.get(item.key, ()))}
    for item in (chosen | borrowed).values():
        place(item, set())
    placed = {item.key: catalogue.options[key] for key, item in holders.items()}
    return [(placed[key], item) for key, item in borrowed.items() if key in placed and key not in chosen]
