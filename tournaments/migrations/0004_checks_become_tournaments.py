import armoury.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('tournaments', '0003_rounds'),
    ]

    operations = [
        migrations.RenameField('entrant', 'paper', 'printed_from'),
        migrations.RenameField('participant', 'paper', 'printed_from'),
        migrations.AlterField('entrant', 'printed_from', models.CharField(blank=True, max_length=64)),
        migrations.AlterField('participant', 'printed_from', models.CharField(blank=True, max_length=64)),
        migrations.AddField(
            model_name='listcheck',
            name='stated_rules',
            field=armoury.fields.OrderedJSONField(help_text='A check from 0.1.0 has only its terms', null=True),
        ),
        migrations.AddField(
            model_name='listcheck',
            name='tournament',
            field=models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='tournaments.tournament'),
        ),
    ]
