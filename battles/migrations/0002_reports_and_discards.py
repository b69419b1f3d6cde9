from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models


def mark_ended_games(apps: Apps, schema_editor: object) -> None:
    """Which of their taps came after the ending is not known, so none is offered as a late change."""
    battles: Any = apps.get_model("battles", "Battle").objects
    for pk, taps in list(battles.exclude(outcome="").annotate(count=models.Count("taps")).values_list("pk", "count")):
        battles.filter(pk=pk).update(is_unlinked=True, reported_taps=taps)


class Migration(migrations.Migration):

    dependencies = [
        ('battles', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='battle',
            name='is_discarded',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='battle',
            name='is_unlinked',
            field=models.BooleanField(default=False, help_text='Ended by version 0.1.0, whose campaigns did not name the tracked game'),
        ),
        migrations.AddField(
            model_name='battle',
            name='reported_taps',
            field=models.PositiveIntegerField(default=0, help_text='How many of its taps the report to its campaign has taken in'),
        ),
        migrations.AlterField(
            model_name='battle',
            name='outcome',
            field=models.CharField(blank=True, help_text='Of a game outside a campaign. A campaign keeps its own results.', max_length=10),
        ),
        migrations.RunPython(mark_ended_games, migrations.RunPython.noop),
    ]
