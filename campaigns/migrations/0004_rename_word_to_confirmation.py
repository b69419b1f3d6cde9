from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0003_rename_keeper_to_player")]

    operations = [migrations.RenameField("side", "word", "confirmation")]
