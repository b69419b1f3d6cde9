from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("battles", "0003_tap_received_at")]

    operations = [
        migrations.RemoveConstraint("tap", "one_tap_per_key"),
        migrations.RenameModel("Tap", "BattleEvent"),
        migrations.AlterField(
            "battleevent",
            "battle",
            models.ForeignKey("battles.battle", models.CASCADE, related_name="events"),
        ),
        migrations.AddConstraint(
            "battleevent", models.UniqueConstraint(fields=["battle", "key"], name="one_event_per_key")
        ),
        migrations.RenameField("battle", "reported_taps", "reported_events"),
    ]
