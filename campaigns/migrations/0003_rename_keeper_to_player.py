from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_claims_and_ransom_keys"),
        ("warbands", "0008_rename_keeper_to_player"),
    ]

    operations = [
        migrations.RenameField("seat", "player", "player_name"),
        migrations.RemoveConstraint("member", "one_membership"),
        migrations.RenameField("member", "keeper", "player"),
        migrations.AddConstraint(
            "member", models.UniqueConstraint(fields=["league", "player"], name="one_membership")
        ),
    ]
