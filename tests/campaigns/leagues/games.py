"""Reading and playing out a league's games."""

from tests.campaigns.players import (
    LIEUTENANT,
)

OWES = "Owes post-game steps"


def said(game):
    return [side.word for side in game.sides.all()]


def outcomes(game):
    return [side.outcome for side in game.sides.all()]


def pay_ransom(payer, amount):
    """The payer's result is in. Its Lieutenant is captured by the first opponent."""
    payer.tell(LIEUTENANT)
    for values in [(1, 2), (0,), (amount,)]:
        payer.answer(*values)
    payer.finish()


def ransoms(player):
    return [line.amounts["ducats"] for line in player.campaign.ledger if line.kind == "ransom"]
