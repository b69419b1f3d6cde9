from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def split_references(apps: Any, schema_editor: Any) -> None:
    """A reference was the captor's seat, the game and the captive, with spaces between."""
    games = dict(apps.get_model("campaigns", "Game").objects.values_list("key", "pk"))
    ransoms = apps.get_model("campaigns", "Ransom").objects
    for ransom in ransoms.all():
        _captor, game, model = ransom.reference.split()
        ransom.game_id, ransom.model = games[game], int(model)
        ransom.save()
    if schema_editor.connection.vendor == "postgresql":
        # PostgreSQL alters no table that has checks waiting for the end of the transaction.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="side",
            name="claim",
            field=models.CharField(
                blank=True,
                choices=[("won", "Won"), ("drawn", "Drew"), ("lost", "Lost")],
                help_text="In a dispute, the outcome that this side gave",
                max_length=5,
            ),
        ),
        migrations.AddField(
            model_name="ransom",
            name="game",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="ransoms",
                to="campaigns.game",
            ),
        ),
        migrations.AddField(
            model_name="ransom",
            name="model",
            field=models.PositiveIntegerField(default=0, help_text="The captive's id in its own warband"),
            preserve_default=False,
        ),
        migrations.RunPython(split_references),
        migrations.AlterField(
            model_name="ransom",
            name="game",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="ransoms", to="campaigns.game"
            ),
        ),
        migrations.RemoveField(model_name="ransom", name="reference"),
    ]
