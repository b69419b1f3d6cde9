"""A ransom, from the payer's ledger to the captor's."""

from collections.abc import Iterable
from dataclasses import dataclass

from armoury.schema.base import Cost
from campaigns.models import Ransom, Seat
from warbands.document import Campaign, LedgerLine, PlayedGame, RansomKey
from warbands.quartermaster.ledger_editor import today
from warbands.rules import costs

_GIVEN_UP = "The ransom is given up with the rest of the strongbox, for Reinforcements"
_HELD = "The ransom cannot pay for Reinforcements, so it waits for the steps after the next game"
_NOTHING_OWED = "Nothing is owed for the ransom, since Reinforcements had already taken it"
_RELEASED = "The ransom is no longer set against Reinforcements"


def _sum(lines: Iterable[LedgerLine]) -> Cost:
    return {currency: n for currency, n in costs.total(line.amounts for line in lines).items() if n}


def paid_by(campaign: Campaign | None) -> dict[RansomKey, Cost]:
    lines = [line for line in campaign.ledger if line.kind == "ransom" and line.amounts] if campaign else []
    return {key: costs.negated(line.amounts) for line in lines if (key := line.ransom) and not key.payer}


def with_ransoms(campaign: Campaign, seat: Seat, ransoms: Iterable[Ransom]) -> Campaign:
    """The campaign with the lines that its ledger needs to agree with the ransoms paid to its seat."""
    due = {
        RansomKey(game=each.game.key, captor=seat.key, model=each.model, payer=each.payer_id): each
        for each in ransoms
    }
    # A ransom from a seat in an earlier league is not this league's to take back.
    known = [key for line in campaign.ledger if (key := line.ransom) and key.payer and key.captor == seat.key]
    for key in dict.fromkeys([*known, *due]):
        account = _Account(campaign, key)
        account.date_lines()
        account.drop_repeats()
        account.follow(due.get(key))
        account.allow_for_reinforcements()
        campaign = account.campaign
    return campaign


@dataclass
class _Account:
    """One ransom's lines in the captor's ledger. Payments are of the kind "ransom", and offsets of none.

    Reinforcements after game N take the whole strongbox, and with it every line whose game is below N.
    """

    campaign: Campaign
    key: RansomKey

    @property
    def lines(self) -> list[LedgerLine]:
        return [line for line in self.campaign.ledger if line.ransom == self.key]

    @property
    def is_played(self) -> bool:
        return any(game.reference == self.key.game for game in self.campaign.games)

    @property
    def has_begun_steps(self) -> bool:
        return bool(self.campaign.unfinished and self.campaign.unfinished.result)

    @property
    def last_game(self) -> int:
        """Never below a game with Reinforcements, even if the game number has been set back by hand."""
        return max(
            [self.campaign.game - 1, *(game.number for game in self.campaign.games if game.reinforced)]
        )

    def post(self, text: str, amounts: Cost, *, is_payment: bool = False) -> None:
        game = self.last_game
        if not self.has_begun_steps:
            # Redo may yet bring back Reinforcements that never saw this line.
            game = max([game + (not self.is_played), *(line.game for line in self.lines)])
        kind = "ransom" if is_payment else None
        line = LedgerLine(game=game, day=today(), text=text, amounts=amounts, kind=kind, ransom=self.key)
        self.campaign = self.campaign.model_copy(update={"ledger": (*self.campaign.ledger, line)})

    def date_lines(self) -> None:
        """Steps that have begun count every line so far in the strongbox."""
        last = self.last_game

        def dated(line: LedgerLine) -> LedgerLine:
            if line.ransom == self.key and not line.reference and self.has_begun_steps and line.game > last:
                return line.model_copy(update={"game": last})
            # What 0.1.0 let a warband spend stays spent, unless it is still hiring.
            if self.campaign.open_step == "reinforcements" and line.game == last and line.ransom == self.key:
                return line.model_copy(update={"reference": None})
            return line

        self.campaign = self.campaign.model_copy(update={"ledger": tuple(map(dated, self.campaign.ledger))})

    def drop_repeats(self) -> None:
        """Undoing a Restore can bring back a payment that has been entered again since."""
        kept: list[LedgerLine] = []
        previous = None
        for line in self.campaign.ledger:
            if line.kind == "ransom" and line.ransom == self.key:
                if line.amounts == previous:
                    continue
                previous = line.amounts
            kept.append(line)
        self.campaign = self.campaign.model_copy(update={"ledger": tuple(kept)})

    def follow(self, ransom: Ransom | None) -> None:
        payments = [line for line in self.lines if line.kind == "ransom"]
        paid, due = _sum(payments), {key: n for key, n in ransom.amounts.items() if n} if ransom else {}
        if paid != due and paid:
            self.post(f"Taken back by the payer: {payments[-1].text}", costs.negated(paid), is_payment=True)
        if paid != due and due and ransom:
            self.post(ransom.text, due, is_payment=True)

    def allow_for_reinforcements(self) -> None:
        """The book moves a ransom in the Trauma Step, before Reinforcements empty the strongbox."""
        if (game := self._reinforced_after()) is None:
            if offsets := _sum(line for line in self.lines if line.kind is None):
                self.post(_RELEASED, costs.negated(offsets))
        elif since := _sum(line for line in self.lines if not line.reference and line.game >= game.number):
            is_gain = max(since.values()) > 0
            text = _NOTHING_OWED if not is_gain else _GIVEN_UP if self.is_played else _HELD
            self.post(text, costs.negated(since))

    def _reinforced_after(self) -> PlayedGame | None:
        """The last game to end in Reinforcements, from the ransom's own game on."""
        games = self.campaign.games
        first = next((n for n, game in enumerate(games) if game.reference == self.key.game), len(games) - 1)
        return next((game for game in reversed(games[first:]) if game.reinforced), None)
