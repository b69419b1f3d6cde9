from django.apps import AppConfig


class BattlesConfig(AppConfig):
    name = "battles"

    def ready(self) -> None:
        from battles import guests
        from warbands.players import edit_link_replaced, player_recovered

        player_recovered.connect(guests.carry_over)
        edit_link_replaced.connect(guests.revoke_links)
