from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("battles", "0002_reports_and_discards")]

    operations = [
        migrations.AddField(
            model_name="tap",
            name="received_at",
            field=models.DateTimeField(blank=True, help_text="Version 0.1.0 did not record it", null=True),
        )
    ]
