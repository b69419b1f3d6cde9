from django.apps import AppConfig


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns.leagues import following, membership
        from warbands.access import keeper_recovered
        from warbands.revisions import campaign_changed

        campaign_changed.connect(following.warband_changed)
        keeper_recovered.connect(membership.carry_over)
