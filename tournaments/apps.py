from typing import Any

from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "tournaments"

    def ready(self) -> None:
        from tournaments.running import organisers
        from warbands.players import links_exposed, player_recovered

        player_recovered.connect(organisers.carry_over)
        links_exposed.connect(organisers.replace_links)
        player_recovered.connect(_carry_over_list_checks)


def _carry_over_list_checks(old: Any, new: Any, **_: Any) -> None:
    from tournaments.models import ListCheck

    ListCheck.objects.filter(player=old).update(player=new)
