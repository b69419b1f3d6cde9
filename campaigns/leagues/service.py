"""The one service that changes a league and the warbands that the change touches, in one transaction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction

from armoury.installed import current_registry
from armoury.schema.campaign import CampaignFigures, Outcome
from campaigns.leagues import ORGANISER, games, results
from campaigns.leagues.copies import result_for, with_results
from campaigns.leagues.effects import effects_on
from campaigns.leagues.log import log_change
from campaigns.leagues.membership import objection_to, seat_of
from campaigns.leagues.ransoms import paid_by, with_ransoms
from campaigns.models import Game, League, Ransom, Seat, Side
from warbands.careers import call_names
from warbands.document import Campaign, Document, Opponent, Result
from warbands.edits import Change, EditError
from warbands.models import Player, Warband, new_token
from warbands.revisions import amend, create_warband, sheet_of
from warbands.rules import Sheet, evaluate


@contextmanager
def locked(league: League) -> Iterator[None]:
    """Whatever is read inside stays true until the end, since every change to the league starts here."""
    with transaction.atomic():
        league.refresh_from_db(from_queryset=League.objects.select_for_update())
        yield


# Keeping each warband's copy in line.


@contextmanager
def saving(warband: Warband, before: Document, change: Change) -> Iterator[None]:
    """Wraps the saving of a campaign warband's revision. Settings name it as LEAGUE_SERVICE."""
    with transaction.atomic():
        if (seat := seat_of(warband)) is None:
            yield
            _align(warband, None)
            return
        with locked(seat.league):
            yield
            log_change(seat, warband, before, change)
            if paid_by(before.campaign) != paid_by(change.document.campaign):
                _pass_on_ransoms(seat, warband)
            is_going_back = any(kind == "undo" for kind, _ in change.log)
            cause = "Going back does not change the league’s results and ransoms." * is_going_back
            # An undone game is owed again, so its points leave only to come straight back.
            _align(warband, seat, cause, tell_points=not is_going_back, before=before.campaign)


def catch_up(warband: Warband) -> bool:
    """Mend a copy that version 0.1.0 left out of line, and say whether it was. Otherwise this only reads."""
    seat, campaign = seat_of(warband), warband.latest.document.campaign
    if campaign is None or _in_line(campaign, seat) == campaign:
        return False
    with locked(seat.league) if seat else transaction.atomic():
        warband.refresh_from_db(fields=["head"])
        _align(
            warband, seat_of(warband), "Firestep brought this warband into line with its league." * bool(seat)
        )
    return True


def catch_up_all() -> None:
    """For a database that has just been migrated, so that its share pages agree with the board at once."""
    for pk in list(Seat.objects.filter(status=Seat.Status.PLAYING).values_list("warband", flat=True)):
        catch_up(Warband.objects.get(pk=pk))


def _in_line(campaign: Campaign, seat: Seat | None, before: Campaign | None = None) -> Campaign:
    if seat is None:
        return campaign.model_copy(update={"owed": ()}) if campaign.owed else campaign
    campaign = with_results(campaign, games.sides_of(seat), seat.league.length, before)
    return with_ransoms(campaign, seat, seat.ransoms_taken.select_related("game").order_by("pk"))


def _align(
    warband: Warband,
    seat: Seat | None,
    cause: str = "",
    *,
    always_tell: bool = False,
    tell_points: bool = True,
    before: Campaign | None = None,
) -> None:
    """Write the league's word into a warband. With a `cause`, its player is told of any effect."""
    effects: list[str] = []

    def edit(sheet: Sheet) -> Change:
        assert sheet.document.campaign
        in_line = _in_line(sheet.document.campaign, seat, before)
        document = sheet.document.model_copy(update={"campaign": in_line})
        effects[:] = effects_on(sheet, evaluate(sheet.catalogue, document, like=sheet), points=tell_points)
        return Change(document, " ".join(effects) or "Brought the league’s games up to date", is_settled=True)

    campaign = warband.latest.document.campaign
    if campaign and _in_line(campaign, seat, before) != campaign:
        amend(warband, current_registry(), edit)
    if cause and (effects or always_tell):
        warband.notifications.create(text=" ".join([cause, *effects]))


def _align_seats(league: League, ids: Iterable[int | None], cause: str, *, always_tell: bool = True) -> None:
    seats = league.seats.filter(pk__in=[each for each in ids if each], status=Seat.Status.PLAYING)
    for seat in seats.select_related("warband__head").order_by("pk"):
        _align(seat.warband, seat, cause, always_tell=always_tell)


def _seats_in(game: Game) -> set[int | None]:
    return set(Side.objects.filter(game=game).values_list("seat", flat=True))


def _announce(
    league: League, by: Seat | None, text: str, ids: set[int | None], *, always: bool = True
) -> None:
    """Log what a player or the organiser did to a game, and tell the other seats that played it."""
    who = by.player_name if by else ORGANISER
    league.log.create(who=who, kind="game", text=text)
    others = ids - {by.pk} if by else ids
    _align_seats(league, others, f"{who} {text[0].lower()}{text[1:]}.", always_tell=always)


def _pass_on_ransoms(payer: Seat, warband: Warband) -> None:
    league, sheet = payer.league, sheet_of(warband.latest, current_registry())
    seats = {seat.key: seat for seat in league.seats.all()}
    played = {game.key: game for game in league.games.filter(sides__seat=payer)}
    paid = {
        (played[key.game].pk, seats[key.captor].pk, key.model): amounts
        for key, amounts in paid_by(sheet.document.campaign).items()
        if key.game in played and key.captor in seats
    }
    causes = {}
    for row in Ransom.objects.filter(payer=payer):
        if paid.get(found := (row.game_id, row.captor_id, row.model)) == row.amounts:
            del paid[found]
        else:
            causes[row.captor_id] = f"{payer.player_name} went back on the steps in which they paid a ransom."
            row.delete()
    for (game, captor, model), amounts in paid.items():
        text = f"Ransom for {call_names(sheet).get(model, 'a captive')}, from {sheet.name}"
        payer.ransoms_paid.create(game_id=game, captor_id=captor, model=model, text=text, amounts=amounts)
        causes[captor] = f"{payer.player_name} confirmed their steps."
    for captor, cause in causes.items():
        _align_seats(league, [captor], cause, always_tell=False)


# Games.


def report(
    seat: Seat,
    sheet: Sheet,
    result: Result,
    figures: CampaignFigures,
    meant: str,
    begin: Callable[[Result], None],
) -> Side:
    """Enter a player's result, or match it with a game on the board, and have `begin` save the league's copy.

    `meant` is a game's key or REMATCH, if the player has been asked.
    """
    league, campaign = seat.league, sheet.document.campaign
    assert campaign
    with locked(league):
        if games.seats_among(result.opponents) - {each.key for each in league.seats.exclude(pk=seat.pk)}:
            raise EditError("That opponent is not in this league.")
        if meant == games.REMATCH:
            side = None
        else:
            side = _owed_side(seat, campaign, meant) if meant else games.side_meant(seat, campaign, result)
        was = str(side.game) if side else ""
        if side:
            game, touched = side.game, _seats_in(side.game)
            done = results.restate(side, result, figures, is_correction=game.key == games.begun_key(campaign))
        else:
            game, touched = league.games.create(scenario=result.scenario), set()
            parties = [Opponent(name=sheet.name, seat=seat.key), *result.opponents]
            results.write_sides(game, parties, result.outcome, figures)
            done = [f"Reported: {game}"]
        now = Side.objects.get(game=game, seat=seat)
        is_news = str(now.game) != was or now.word == Side.Word.DISPUTED
        for text in done:
            _announce(league, seat, text, touched | _seats_in(game), always=is_news)
        begin(result_for(now))
        # The steps may have nothing to save, though the rows have changed.
        _align_seats(league, [seat.pk], "")
        return now


def _owed_side(seat: Seat, campaign: Campaign, key: str) -> Side:
    for side in games.owed_sides(seat, campaign):
        if side.game.key == key:
            return side
    raise EditError(results.GONE)


def _as_seen(side: Side, seen: str) -> Side:
    """A side as it is now, unless its result is no longer the one that the player's page showed."""
    now = Side.objects.filter(game=side.game_id, seat=side.seat_id).first()
    if now is None or seen not in ("", now.game.fingerprint):
        raise EditError("That report has just been changed. Read it again.")
    return now


def give_word(side: Side, word: Side.Word, seen: str = "") -> None:
    with locked(league := side.game.league):
        side = _as_seen(side, seen)
        if text := results.set_word(side, word):
            _announce(league, side.seat, text, _seats_in(side.game), always=word == Side.Word.DISPUTED)
            _align_seats(league, [side.seat_id], "")


def withdraw(side: Side, seen: str = "") -> None:
    with locked(league := side.game.league):
        side = _as_seen(side, seen)
        assert side.seat
        if side.game.is_void:
            return
        if not games.may_withdraw(side, side.seat.warband.latest.document.campaign):
            raise EditError("That report can no longer be withdrawn. The organiser can correct or void it.")
        Game.objects.filter(pk=side.game_id).update(is_void=True)
        _announce(league, side.seat, f"Withdrew: {side.game}", _seats_in(side.game))
        _align_seats(league, [side.seat_id], "")


def report_for(
    league: League,
    key: str,
    parties: Sequence[Opponent],
    outcome: Outcome,
    scenario: str,
    figures: CampaignFigures,
) -> None:
    """The organiser's report needs no confirming. `key` comes with the form, so a repeat adds no game."""
    with locked(league):
        if not Game.objects.filter(key=key).exists():
            game = league.games.create(key=key, scenario=scenario)
            results.write_sides(game, parties, outcome, figures, settled=True)
            _announce(league, None, f"Reported: {game}", _seats_in(game))


def correct(game: Game, scenario: str, scores: dict[int, tuple[str, int]], *, is_void: bool) -> None:
    """`scores` are the outcome and points of each side, by its id. What came of the game stays."""
    with locked(league := game.league):
        game = Game.objects.get(pk=game.pk)
        settled = {
            side.pk: (side.outcome, side.points) for side in game.sides.filter(word=Side.Word.CONFIRMED)
        }
        if (game.scenario, game.is_void, settled) == (scenario, is_void, scores):
            return
        before, was_void = str(game), game.is_void
        game.scenario, game.is_void = scenario, is_void
        game.save(update_fields=["scenario", "is_void"])
        for pk, (outcome, points) in scores.items():
            game.sides.filter(pk=pk).update(
                outcome=outcome, points=points, word=Side.Word.CONFIRMED, claim=""
            )
        worth = f"for {' / '.join(str(side.points) for side in game.sides.all())} points"
        if is_void:
            text = f"Voided: {game}"
        elif before == str(game):
            text = f"{'Reinstated' if was_void else 'Settled'}: {game}, {worth}"
        else:
            text = f"Corrected “{before}” to “{game}”, {worth}"
        _announce(league, None, text, _seats_in(game))


# The league and its seats.


def change_settings(league: League, name: str, edition: str, length: int, rules_name: str) -> None:
    with locked(league):
        if (league.name, league.edition, league.length) == (name, edition, length):
            return
        affects_play = (league.edition, league.length) != (edition, length)
        league.name, league.edition, league.length = name, edition, length
        league.save(update_fields=["name", "edition", "length"])
        setting = f"the league to {length} games of {rules_name}, as {name}"
        league.log.create(who=ORGANISER, kind="adjustment", text=f"Set {setting}")
        if affects_play:
            _align_seats(league, league.seats.values_list("pk", flat=True), f"{ORGANISER} set {setting}.")


def take_seat(league: League, warband: Warband, player_name: str, circumstances: str) -> None:
    """A warband that was removed gets its old seat, and with it its games."""
    with locked(league):
        warband.refresh_from_db(fields=["head"])
        sheet = sheet_of(warband.latest, current_registry())
        if objection := objection_to(league, warband, sheet):
            raise EditError(objection)
        campaign = sheet.document.campaign
        first_game = campaign.game + bool(campaign.unfinished) if campaign else 1
        seat, _ = league.seats.update_or_create(
            warband=warband,
            defaults={"player_name": player_name, "status": Seat.Status.PLAYING, "left_as": None},
            create_defaults={"player_name": player_name, "dice_from_game": first_game},
        )
        league.log.create(who=player_name, kind="seat", text=f"Joined with {sheet.name}, {circumstances}")
        # Either side may have changed while the warband was out of its seat.
        _pass_on_ransoms(seat, warband)
        _align(warband, seat, f"This warband now goes by the results and ransoms of {league.name}.")


def vacate(seat: Seat, status: Seat.Status) -> None:
    """The warband carries on alone, and its games stay on the board."""
    with locked(league := seat.league):
        warband = Warband.objects.get(seats=seat)
        playing = Seat.objects.filter(pk=seat.pk, status=Seat.Status.PLAYING)
        if not playing.update(status=status, claim_token="", left_as=warband.latest):
            return
        if status == Seat.Status.DISBANDED:
            league.log.create(who=seat.player_name, kind="seat", text="Disbanded their warband")
            _align(warband, None)
            return
        league.log.create(who=ORGANISER, kind="seat", text=f"Removed {seat.player_name}")
        _shut_out(league, warband, f"{ORGANISER} removed this warband from {league.name}.")


def _shut_out(league: League, warband: Warband, cause: str) -> None:
    league.members.filter(player__access__warband=warband, is_organiser=False).delete()
    alone = "It is still yours, and nothing that it does from now on counts in the league."
    _align(warband, None, f"{cause} {alone}", always_tell=True)


def reissue(seat: Seat) -> None:
    with locked(league := seat.league):
        if not Seat.objects.get(pk=seat.pk).claim_token:
            cause = (
                f"{ORGANISER} reissued your seat in {league.name}. "
                "Once the new link is used, the seat moves to a copy of this warband."
            )
            _align_seats(league, [seat.pk], cause)
        Seat.objects.filter(pk=seat.pk).update(claim_token=new_token())
        league.log.create(who=ORGANISER, kind="seat", text=f"Reissued the seat of {seat.player_name}")


def claim(seat: Seat, player: Player) -> Warband:
    """The seat moves to a copy of its warband, so that no organiser can reach a player's own."""
    with locked(league := seat.league):
        old = Warband.objects.get(seats=seat)
        sheet = sheet_of(old.latest, current_registry())
        seat.warband = create_warband(sheet, f"Took over the seat of {seat.player_name}", player)
        seat.claim_token = ""
        seat.save(update_fields=["warband", "claim_token"])
        cause = f"The seat in {league.name} that the organiser reissued has moved to a copy of this warband."
        _shut_out(league, old, cause)
        league.members.get_or_create(player=player)
        league.log.create(
            who=seat.player_name, kind="seat", text="Took up the reissued seat on another device"
        )
        _align(seat.warband, seat)
        return seat.warband
