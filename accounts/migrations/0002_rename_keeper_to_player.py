from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("warbands", "0008_rename_keeper_to_player"),
    ]

    operations = [
        migrations.RenameField("account", "keeper", "player"),
        migrations.AlterField(
            "account",
            "stamp",
            models.CharField(help_text="Of the password that the player was made under", max_length=64),
        ),
    ]
