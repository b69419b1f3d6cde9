import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('warbands', '0002_notification'),
    ]

    operations = [
        migrations.AddField(
            model_name='revision',
            name='began_from',
            field=models.PositiveIntegerField(help_text='If that is not the revision before it', null=True),
        ),
        migrations.AddField(
            model_name='revision',
            name='kind',
            field=models.CharField(choices=[('start', 'Start'), ('edit', 'Edit'), ('answer', 'Answer'), ('confirmation', 'Confirmation'), ('undo', 'Undo'), ('redo', 'Redo'), ('league', 'League')], default='edit', max_length=12),
        ),
        migrations.AddField(
            model_name='revision',
            name='part_of',
            field=models.PositiveIntegerField(help_text='The later step that has taken it in', null=True),
        ),
        migrations.AddField(
            model_name='revision',
            name='tap',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='revision',
            name='typing',
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name='revision',
            name='undone_by',
            field=models.PositiveIntegerField(help_text='The Undo or Redo that has reversed it', null=True),
        ),
        migrations.CreateModel(
            name='HeldChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('command', models.TextField(help_text='The fields of its form, as a query string')),
                ('summary', models.TextField(help_text='What it would have done to the warband that its sender saw')),
                ('rivals', models.JSONField(help_text='The numbers of the revisions that it clashes with')),
                ('window', models.CharField(blank=True, max_length=40)),
                ('key', models.CharField(max_length=40)),
                ('tap', models.PositiveIntegerField(default=0)),
                ('warband', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='held_changes', to='warbands.warband')),
            ],
            options={
                'ordering': ['pk'],
                'constraints': [models.UniqueConstraint(fields=('warband', 'window', 'key'), name='one_hold_per_request')],
            },
        ),
    ]
