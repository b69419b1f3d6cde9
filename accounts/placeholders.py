"""What takes an erased warband's place in a league that others still play."""

from django.utils import timezone

from armoury.installed import current_registry
from campaigns.leagues.seats import vacate
from campaigns.models import Seat
from warbands.document import Campaign, Document, LedgerLine, PlayedGame
from warbands.revisions import create_warband, sheet_of
from warbands.rules import evaluate


def leave_placeholder(seat: Seat) -> None:
    """A board is worked out from each seat's warband, so the seat gets one with just what the board shows."""
    sheet = sheet_of(seat.left_as or seat.warband.latest, current_registry())
    vacate(seat, Seat.Status.DISBANDED)
    outline = evaluate(sheet.catalogue, _outline(sheet.document))
    placeholder = create_warband(outline, "Left by a deleted account", None)
    placeholder.deleted_at = timezone.now()
    placeholder.save(update_fields=["deleted_at"])
    placeholder.share_links.all().delete()
    Seat.objects.filter(pk=seat.pk).update(warband=placeholder, left_as=placeholder.latest)


def _outline(document: Document) -> Document:
    return Document(
        ruleset=document.ruleset,
        layers=document.layers,
        list=document.list,
        name=document.name,
        budget=document.budget,
        campaign=_scores(document.campaign) if document.campaign else None,
    )


def _scores(campaign: Campaign) -> Campaign:
    return Campaign(
        game=campaign.game,
        ledger=(LedgerLine(game=0, text="Points", points=sum(line.points for line in campaign.ledger)),),
        games=tuple(
            PlayedGame(
                number=game.number,
                outcome=game.outcome,
                points=game.points,
                status=game.status,
                reference=game.reference,
            )
            for game in campaign.games
        ),
    )
