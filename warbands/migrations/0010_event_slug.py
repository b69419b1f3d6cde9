from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('warbands', '0009_pictures'),
    ]

    operations = [
        migrations.AddField(
            model_name='warband',
            name='event_slug',
            field=models.CharField(blank=True, db_index=True, max_length=12),
        ),
    ]
