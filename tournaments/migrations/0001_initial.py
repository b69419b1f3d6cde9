import armoury.fields
import django.db.models.deletion
import warbands.models
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("rosters", "0002_move_list_checks_out"),
    ]

    operations = [
        # `rosters` has made these tables, and renamed them for this app.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="ListCheck",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        (
                            "slug",
                            models.CharField(default=warbands.models.new_slug, max_length=12, unique=True),
                        ),
                        (
                            "terms",
                            models.TextField(
                                help_text="The rules and budget that the lists were checked against, in words"
                            ),
                        ),
                        ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
                        (
                            "player",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="warbands.player",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Entrant",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("source", models.TextField(help_text="The file's name, or the link")),
                        ("error", models.TextField(blank=True)),
                        ("document", models.TextField(blank=True)),
                        ("pack_versions", models.JSONField(default=list)),
                        ("stated_cost", armoury.fields.OrderedJSONField(null=True)),
                        ("notes", armoury.fields.OrderedJSONField(default=list)),
                        ("pdf", models.BinaryField(null=True)),
                        ("paper", models.CharField(blank=True, max_length=10)),
                        (
                            "list_check",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="entrants",
                                to="tournaments.listcheck",
                            ),
                        ),
                    ],
                    options={
                        "ordering": ["pk"],
                    },
                ),
            ]
        )
    ]
