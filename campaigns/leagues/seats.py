"""Changing who plays in a league. The caller holds the league's lock."""

from armoury.installed import current_registry
from campaigns.leagues import ORGANISER
from campaigns.leagues.board import board_of
from campaigns.leagues.service import align, align_seats, pass_on_ransoms, release
from campaigns.leagues.settings import ending_line, ending_rules_of, ruled_by, words_of
from campaigns.models import League, Seat
from warbands.careers import purse_text, victory_points
from warbands.models import Player, Warband, new_token
from warbands.revisions import create_warband, sheet_of


def told_ending(league: League, *, was_rolled: bool) -> str:
    return ending_line(league) + ", rolled by Firestep" * was_rolled


def _games_missed(league: League, played: int) -> int:
    """In a game with parallel play, how far a newcomer that has played so many games is behind the rest."""
    if not ending_rules_of(league).has_parallel_play or not league.games.filter(is_void=False).exists():
        return 0
    return max([0, *(row.progress - played for row in board_of(league) if row.is_playing)])


def _begin_parallel_play(league: League, latecomer: Seat) -> None:
    """Someone who joins late cannot play as many games, so from then on points are divided by games."""
    league.is_averaged = True
    league.save(update_fields=["is_averaged"])
    games = f"{words_of(league).game}s"
    text = f"{latecomer.player_name} joined late, so Victory Points are now divided by {games} played"
    league.log.create(who="Firestep", kind="adjustment", text=text)
    align_seats(league, league.seats.values_list("pk", flat=True), f"{text}.")


def take_seat(league: League, warband: Warband, player_name: str) -> None:
    """A warband that was removed gets its old seat, and with it its games."""
    sheet = sheet_of(warband.latest, current_registry())
    campaign, edition = sheet.document.campaign, sheet.catalogue.edition
    assert campaign
    first_game = campaign.game + bool(campaign.unfinished)
    missed = _games_missed(league, campaign.game - 1)
    seat, is_new = league.seats.update_or_create(
        warband=warband,
        defaults={"player_name": player_name, "status": Seat.Status.PLAYING, "left_as": None},
        create_defaults={"player_name": player_name, "dice_from_game": first_game, "missed_games": missed},
    )
    worth, purse = edition.price_text(sheet.worth), purse_text(edition, sheet.purse)
    words = edition.ruleset.words
    assets = f"{words.models} worth {worth}, {purse} in hand, {victory_points(campaign)} Victory Points"
    text = f"Joined with {sheet.name}, at {words.game} {campaign.game}: {assets}"
    league.log.create(who=player_name, kind="seat", text=text)
    if is_new and missed and not league.is_averaged:
        _begin_parallel_play(league, seat)
    # Either side may have changed while the warband was out of its seat.
    pass_on_ransoms(seat, warband)
    align(warband, seat, f"This {words.warband} now goes by the {ruled_by(league)} of {league.name}.")


def vacate(seat: Seat, status: Seat.Status) -> None:
    """The warband carries on alone, and its games stay on the board."""
    league, warband = seat.league, seat.warband
    playing = Seat.objects.filter(pk=seat.pk, status=Seat.Status.PLAYING)
    if not playing.update(status=status, claim_token="", left_as=warband.latest):
        return
    if status == Seat.Status.DISBANDED:
        league.log.create(
            who=seat.player_name, kind="seat", text=f"Disbanded their {words_of(league).warband}"
        )
        align(warband, None)
        release(warband)
        return
    league.log.create(who=ORGANISER, kind="seat", text=f"Removed {seat.player_name}")
    _shut_out(league, warband, f"{ORGANISER} removed this {words_of(league).warband} from {league.name}.")


def _shut_out(league: League, warband: Warband, cause: str) -> None:
    league.members.filter(player__access__warband=warband, is_organiser=False).delete()
    alone = "It is still yours, and nothing that it does from now on counts in the league."
    align(warband, None, f"{cause} {alone}", always_tell=True)
    release(warband)


def reissue(seat: Seat) -> None:
    league = seat.league
    if not seat.claim_token:
        cause = (
            f"{ORGANISER} reissued your seat in {league.name}. "
            f"Once the new link is used, the seat moves to a copy of this {words_of(league).warband}."
        )
        align_seats(league, [seat.pk], cause)
    Seat.objects.filter(pk=seat.pk).update(claim_token=new_token())
    league.log.create(who=ORGANISER, kind="seat", text=f"Reissued the seat of {seat.player_name}")


def claim(seat: Seat, player: Player) -> Warband:
    """The seat moves to a copy of its warband, so that no organiser can reach a player's own."""
    league, old = seat.league, seat.warband
    sheet = sheet_of(old.latest, current_registry())
    seat.warband = create_warband(sheet, f"Took over the seat of {seat.player_name}", player, source=old)
    seat.claim_token = ""
    seat.save(update_fields=["warband", "claim_token"])
    copy = f"a copy of this {words_of(league).warband}"
    cause = f"The seat in {league.name} that the organiser reissued has moved to {copy}."
    _shut_out(league, old, cause)
    league.members.get_or_create(player=player)
    league.log.create(who=seat.player_name, kind="seat", text="Took up the reissued seat on another device")
    align(seat.warband, seat)
    return seat.warband
