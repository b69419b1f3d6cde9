from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns.leagues import membership
        from warbands.players import links_exposed, player_recovered

        player_recovered.connect(membership.carry_over)
        links_exposed.connect(membership.replace_links)
