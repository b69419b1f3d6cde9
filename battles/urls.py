from django.urls import path

from battles.views import end, guests, odds, start, tracker

urlpatterns = [
    path("w/<slug:slug>/play", start.start, name="play"),
    path("w/<slug:slug>/odds/<int:model_id>", odds.model_odds, name="model-odds"),
    path("play/<slug:slug>", tracker.tracker, name="tracker"),
    path("play/<slug:slug>/changes", tracker.changes, name="game-changes"),
    path("play/<slug:slug>/link", guests.change_link, name="change-game-link"),
    path("game/<slug:token>", guests.game_link, name="game-link"),
    path("play/<slug:slug>/odds/<slug:key>", odds.unit_odds, name="unit-odds"),
    path("play/<slug:slug>/end", end.end, name="end-game"),
]
