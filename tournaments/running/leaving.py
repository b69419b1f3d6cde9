"""What a deleted account leaves in a tournament that others are in."""

from itertools import count

from django.db.models import TextField, Value
from django.db.models.functions import Replace

from tournaments.board import Board
from tournaments.models import Participant
from tournaments.running.players import drop


def erase_place(participant: Participant) -> None:
    """Their opponents' results depend on their games, so those stay, under a placeholder with no list."""
    tournament = participant.tournament
    board = Board(tournament)
    taken = {each.name.casefold() for each in board.participants}
    name = next(name for number in count(1) if (name := f"Former player {number}").casefold() not in taken)
    if participant in board.paired:
        drop(board, board.participant(participant.key))
        # Saving a new row in its place resets every field that is not named here.
        Participant(
            pk=participant.pk, tournament=tournament, key=participant.key, name=name, is_dropped=True
        ).save()
    else:
        participant.delete()
    tournament.log.update(
        text=Replace("text", Value(f"“{participant}”"), Value(f"“{name}”"), output_field=TextField())
    )
