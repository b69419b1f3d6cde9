from django.urls import path

from campaigns.views import adjusting, campaign, joining, league, organising, result, steps, undoing
from events.urls import joining_paths

urlpatterns = [
    path("w/<slug:slug>/campaign", campaign.overview, name="campaign"),
    path("w/<slug:slug>/campaign/chronicle", campaign.chronicle, name="chronicle"),
    path("w/<slug:slug>/campaign/ledger", campaign.ledger, name="ledger"),
    path("w/<slug:slug>/campaign/undo", undoing.undo_game, name="undo-game"),
    path("w/<slug:slug>/campaign/reopen", undoing.reopen_game, name="reopen-game"),
    path("w/<slug:slug>/campaign/result", result.result, name="result"),
    path("w/<slug:slug>/campaign/events", steps.events, name="events"),
    path("w/<slug:slug>/campaign/steps", steps.steps, name="steps"),
    path("w/<slug:slug>/campaign/adjust", adjusting.adjust, name="adjust"),
    path("w/<slug:slug>/campaign/models/<int:model_id>", adjusting.adjust_model, name="adjust-model"),
    path("leagues", joining.leagues, name="leagues"),
    path("leagues/<slug:slug>", league.board, name="league"),
    path("leagues/<slug:slug>/act", league.act, name="league-act"),
    path("leagues/<slug:slug>/log", league.log, name="league-log"),
    path("leagues/<slug:slug>/seats/<slug:key>", league.seat, name="seat"),
    path(
        "leagues/<slug:slug>/seats/<slug:seat_key>/pictures/<slug:key>/<slug:size>.jpg",
        league.seat_picture,
        name="seat-picture",
    ),
    *joining_paths("league", "leagues/<slug:slug>"),
    path("leagues/<slug:slug>/organise", organising.organise, name="organise"),
    path("leagues/<slug:slug>/report", organising.report_game, name="report-game"),
    path("leagues/<slug:slug>/games/<slug:key>", organising.correct_game, name="correct-game"),
    path("invite/<slug:token>", joining.invitation, name="invitation"),
    path("organiser/<slug:token>", joining.organiser_link, name="organiser-link"),
    path("seat/<slug:token>", joining.claim_seat, name="claim-seat"),
]
