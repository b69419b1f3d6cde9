from django.db import migrations

import armoury.fields


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0005_league_endings"),
    ]

    operations = [
        migrations.AddField(
            model_name="league",
            name="stated_rules",
            field=armoury.fields.OrderedJSONField(
                default=dict, help_text="Its `rules`, apart from the edition"
            ),
        ),
    ]
