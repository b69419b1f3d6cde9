from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns.leagues import membership
        from warbands.access import keeper_recovered

        keeper_recovered.connect(membership.carry_over)
