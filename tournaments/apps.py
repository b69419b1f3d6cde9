from typing import Any

from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from warbands.players import player_recovered

        player_recovered.connect(_carry_over_list_checks)


def _carry_over_list_checks(old: Any, new: Any, **_: Any) -> None:
    from tournaments.models import ListCheck

    ListCheck.objects.filter(player=old).update(player=new)
