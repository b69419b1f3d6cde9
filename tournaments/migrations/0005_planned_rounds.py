from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('tournaments', '0004_checks_become_tournaments'),
    ]

    operations = [
        migrations.AddField(
            model_name='tournament',
            name='planned_rounds',
            field=models.PositiveSmallIntegerField(blank=True, help_text='More can be paired', null=True),
        ),
    ]
