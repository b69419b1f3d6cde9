from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("campaigns", "0002_claims_and_ransom_keys"),
        ("rosters", "0001_initial"),
        ("warbands", "0007_ending_access"),
    ]

    operations = [
        migrations.RenameModel("Keeper", "Player"),
        migrations.RemoveConstraint("access", "one_access_per_keeper"),
        migrations.RenameField("access", "keeper", "player"),
        migrations.RenameField("session", "keeper", "player"),
        migrations.AddConstraint(
            "access", models.UniqueConstraint(fields=["player", "warband"], name="one_access_per_player")
        ),
    ]
