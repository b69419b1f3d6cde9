from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("warbands", "0004_convert_undo_chains")]
    operations = [
        migrations.RemoveField(model_name="revision", name="redo_to"),
        migrations.RemoveField(model_name="revision", name="undo_to"),
    ]
