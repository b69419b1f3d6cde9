from django.urls import path

from events.urls import joining_paths
from tournaments.views import (
    creating,
    event_file,
    hand_in,
    joining,
    list_check,
    lists,
    organising,
    players,
    playing,
    public,
    rounds,
)

urlpatterns = [
    path("tournament", list_check.hand_in, name="list-check"),
    path("tournament/<slug:slug>", list_check.table, name="list-check-table"),
    path("tournament/<slug:slug>.csv", list_check.table_csv, name="list-check-csv"),
    path("tournament/<slug:slug>/delete", list_check.delete, name="list-check-delete"),
    path("tournament/<slug:slug>/sheets", list_check.progress, name="list-check-progress"),
    path("tournament/<slug:slug>.pdf", list_check.sheets, name="list-check-pdf"),
    path("tournament/<slug:slug>/lists/<slug:number>", list_check.one_list, name="list-check-list"),
    path("tournament/<slug:slug>/convert", list_check.convert, name="list-check-convert"),
    path("tournaments", creating.tournaments, name="tournaments"),
    path("tournaments/import", event_file.upload, name="tournament-import"),
    path("tournaments/<slug:slug>.json", event_file.download, name="tournament-file"),
    path(
        "tournaments/organiser/<slug:token>",
        organising.tournament_organiser_link,
        name="tournament-organiser",
    ),
    path("tournaments/place/<slug:token>", playing.take_place, name="tournament-place"),
    path("tournaments/<slug:slug>/hand-in", hand_in.own_list, name="tournament-hand-in"),
    path("tournaments/<slug:slug>/lists", lists.table, name="tournament-lists"),
    path("tournaments/<slug:slug>/lists.csv", lists.table_csv, name="tournament-lists-csv"),
    path("tournaments/<slug:slug>/lists.pdf", lists.sheets, name="tournament-lists-pdf"),
    path("tournaments/<slug:slug>/lists/sheets", lists.progress, name="tournament-lists-progress"),
    path("tournaments/<slug:slug>/lists/reveal", lists.reveal, name="tournament-lists-reveal"),
    path("tournaments/<slug:slug>/lists/mark", lists.mark, name="tournament-lists-mark"),
    path("tournaments/<slug:slug>/lists/<slug:key>", lists.one_list, name="tournament-list"),
    path("tournaments/<slug:slug>", public.overview, name="tournament"),
    path("tournaments/<slug:slug>/screen", public.screen, name="tournament-screen"),
    path("tournaments/<slug:slug>/standings.csv", public.standings_csv, name="tournament-standings-csv"),
    path(
        "tournaments/<slug:slug>/pairings/<int:number>", public.printable_pairings, name="tournament-pairings"
    ),
    path("tournaments/<slug:slug>/games/<slug:key>", playing.score, name="tournament-score"),
    path("tournaments/<slug:slug>/rounds", rounds.desk, name="tournament-desk"),
    path("tournaments/<slug:slug>/rounds/pair", rounds.pair, name="tournament-pair"),
    path(
        "tournaments/<slug:slug>/rounds/<slug:key>/take-back", rounds.take_back, name="tournament-take-back"
    ),
    path("tournaments/<slug:slug>/players", players.field, name="tournament-players"),
    path("tournaments/<slug:slug>/organise", organising.organise, name="tournament-organise"),
    path("tournaments/<slug:slug>/rules", organising.rules, name="tournament-rules"),
    path("tournaments/<slug:slug>/poster", organising.poster, name="tournament-poster"),
    path("tournaments/<slug:slug>/log", organising.log, name="tournament-log"),
    path("tournaments/<slug:slug>/delete", organising.delete, name="tournament-delete"),
    path("tournaments/join/<slug:token>", joining.join_link, name="tournament-join-link"),
    path("tournaments/<slug:slug>/register", joining.register, name="tournament-register"),
    *joining_paths("tournament", "tournaments/<slug:slug>"),
]
