from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

from upkeep.postgresql import drop_length_limits, limit_idle_transactions


class UpkeepConfig(AppConfig):
    name = "upkeep"

    def ready(self) -> None:
        connection_created.connect(limit_idle_transactions)
        post_migrate.connect(drop_length_limits, sender=self)
