"""The organiser's desk: pairing, scores and swaps."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from tournaments import access
from tournaments.board import Board, RoundSheet, version_of
from tournaments.models import Match, Tournament
from tournaments.pages import as_organiser, is_on_show, render_tournament, run_command
from tournaments.running import forms, rounds, scores
from tournaments.standings import usual_rounds
from warbands.commands import Command, CommandForm
from warbands.edits import EditError


@require_http_methods(["GET", "HEAD", "POST"])
@as_organiser
def desk(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if request.method == "POST":
        board = Board(tournament)
        run_command(COMMANDS, request, board, board.round_with(request.POST.get("round", "")))
        return redirect(request.get_full_path())
    if is_on_show(request, version := version_of(tournament)):
        return HttpResponse(status=204)
    board = Board(tournament)
    sheet = board.round_or_latest(request.GET.get("round", ""))
    seated = {side[0] for side in sheet.by_name} if sheet else set()
    playing = [each for each in board.participants if not each.is_dropped]
    return render_tournament(
        request,
        tournament,
        "desk",
        version=version,
        board=board,
        sheet=sheet,
        unseated=[each for each in playing if each not in seated],
        playing=len(playing),
        usual_rounds=usual_rounds(len(playing)),
        unconfirmed=sum(match.status == Match.Status.REPORTED for match in sheet.matches) if sheet else 0,
        without_list=0 if sheet else tournament.participants.filter(is_dropped=False, document="").count(),
        obstacle=rounds.obstacle_to_pairing(board),
        scenarios=rounds.scenario_names(board),
        roll=forms.ROLL,
    )


@contextmanager
def _reporting_refusal(request: HttpRequest) -> Iterator[None]:
    """One table's refusal must not lose the scores that were typed for the others."""
    try:
        yield
    except EditError as error:
        messages.error(request, str(error))


def _save_scores(request: HttpRequest, board: Board, sheet: RoundSheet) -> None:
    saved = []
    for match in sheet.matches:
        form = forms.ScoreForm(request.POST, match)
        if not form.is_valid():
            messages.error(request, f"Table {match.table} was not saved. {forms.first_error(form)}")
        elif form.is_edited:
            with _reporting_refusal(request):
                scores.correct(match, form.scores, form.cleaned_data["seen"])
                saved.append(match)
    if saved:
        tables = f"table {saved[0].table}" if len(saved) == 1 else f"{len(saved)} tables"
        messages.info(request, f"Saved {tables}.")


def _seen(request: HttpRequest, match: Match) -> str:
    return request.POST.get(f"{match.key}-seen", "")


def _is_left_as_shown(request: HttpRequest, match: Match) -> bool:
    """An organiser who typed over a score does not accept it, even if what they typed was refused."""
    form = forms.ScoreForm(request.POST, match)
    return form.is_valid() and not form.is_edited


def _accept_all(request: HttpRequest, board: Board, sheet: RoundSheet) -> None:
    """A disputed score is accepted only by its own button."""
    _save_scores(request, board, sheet)
    for match in sheet.matches:
        if match.status == Match.Status.REPORTED and _is_left_as_shown(request, match):
            with _reporting_refusal(request):
                scores.accept(match, _seen(request, match))


def _accept(request: HttpRequest, board: Board, sheet: RoundSheet, key: str) -> None:
    _save_scores(request, board, sheet)
    for match in sheet.unsettled:
        if match.key == key and _is_left_as_shown(request, match):
            with _reporting_refusal(request):
                scores.accept(match, _seen(request, match))


def _reopen(request: HttpRequest, board: Board, sheet: RoundSheet, key: str) -> None:
    _save_scores(request, board, sheet)
    for match in sheet.matches:
        if match.key == key and match.forfeiters:
            with _reporting_refusal(request):
                scores.correct(match, None, _seen(request, match))


def _forfeit(request: HttpRequest, board: Board, sheet: RoundSheet, absent: str) -> None:
    key, _, seen = absent.partition(" ")
    if not (match := sheet.match_of(player := board.participant(key))):
        raise EditError(f"{player} is not in this round.")
    scores.forfeit(match, player, seen)


def _swap(request: HttpRequest, board: Board, sheet: RoundSheet, one: str, other: str, seen: str) -> None:
    rounds.swap(sheet, board.participant(one), board.participant(other), seen)
    messages.info(request, f"Swapped {board.participant(one)} and {board.participant(other)}.")


def _seat(request: HttpRequest, board: Board, sheet: RoundSheet, key: str) -> None:
    rounds.seat(board, sheet, board.participant(key))


def _unseat(request: HttpRequest, board: Board, sheet: RoundSheet, leaver: str, seen: str) -> None:
    rounds.unseat(board, sheet, board.participant(leaver), seen)
    messages.info(request, f"Took {board.participant(leaver)} out of round {sheet.round.number}.")


def _scenario_from(board: Board, number: int, chosen: str, typed: str) -> str:
    return typed or (rounds.roll_scenario(board, number) if chosen == forms.ROLL else chosen)


def _set_scenario(request: HttpRequest, board: Board, sheet: RoundSheet, seen: str, **given: str) -> None:
    rounds.set_scenario(sheet.round, _scenario_from(board, sheet.round.number, **given), seen)


COMMANDS = {
    "save": Command(CommandForm, _save_scores),
    "accept-all": Command(CommandForm, _accept_all),
    "accept": Command(forms.KeyForm, _accept),
    "reopen": Command(forms.KeyForm, _reopen),
    "forfeit": Command(forms.ForfeitForm, _forfeit),
    "swap": Command(forms.SwapForm, _swap),
    "seat": Command(forms.KeyForm, _seat),
    "unseat": Command(forms.UnseatForm, _unseat),
    "scenario": Command(forms.ScenarioForm, _set_scenario),
}


@require_POST
def pair(request: HttpRequest, slug: str) -> HttpResponse:
    access.require_organiser(request, tournament := access.public(slug))
    with _reporting_refusal(request):
        if not (form := forms.PairForm(request.POST)).is_valid():
            raise EditError(forms.first_error(form))
        _pair(request, Board(tournament), **form.cleaned_data)
    return redirect("tournament-desk", slug)


def _pair(request: HttpRequest, before: Board, number: int, chosen: str, typed: str) -> None:
    if number > len(before.rounds) + 1:
        raise EditError(f"Round {number - 1} has been taken back, so round {number} cannot be paired.")
    if number > len(before.rounds):
        pairing, scenario = rounds.draw(before), _scenario_from(before, number, chosen, typed)
        with access.locked(before.tournament.slug) as tournament:
            access.require_organiser(request, tournament)
            if number > len((board := Board(tournament)).rounds):
                rounds.add_round(board, before, pairing, scenario)
                return
    messages.info(request, f"Round {number} was paired already.")


@require_http_methods(["GET", "HEAD", "POST"])
@as_organiser
def take_back(request: HttpRequest, tournament: Tournament, key: str) -> HttpResponse:
    board, desk_url = Board(tournament), reverse("tournament-desk", args=[tournament.slug])
    try:
        sheet = board.round_with(key)
    except EditError:
        messages.info(request, "That round has been taken back.")
        return redirect(desk_url)
    if request.method != "POST":
        return render_tournament(request, tournament, "take_back", sheet=sheet)
    rounds.take_back(board, sheet, request.POST.get("seen", ""))
    messages.info(request, f"Took back round {sheet.round.number}. The log has its results.")
    return redirect(desk_url)
