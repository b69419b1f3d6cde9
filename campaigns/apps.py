from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns.leagues import membership
        from warbands.keepers import keeper_recovered, links_exposed

        keeper_recovered.connect(membership.carry_over)
        links_exposed.connect(membership.replace_links)
