from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0004_rename_word_to_confirmation"),
    ]

    operations = [
        migrations.AddField(
            model_name="league",
            name="began",
            field=models.DateField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="league",
            name="ends",
            field=models.CharField(
                choices=[
                    ("games", "games"),
                    ("points", "points"),
                    ("weeks", "weeks"),
                    ("endless", "endless"),
                    ("elimination", "elimination"),
                ],
                db_default="games",
                default="games",
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="league",
            name="is_averaged",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="seat",
            name="missed_games",
            field=models.PositiveSmallIntegerField(db_default=0, default=0),
        ),
        migrations.AlterField(
            model_name="league",
            name="length",
            field=models.PositiveSmallIntegerField(help_text="The number of games, points or weeks"),
        ),
    ]
