from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0007_evenings_and_scores'),
    ]

    operations = [
        migrations.AddField(
            model_name='evening',
            name='earlier_byes',
            field=models.JSONField(blank=True, default=list, help_text='The keys of the seats that sat out its earlier games'),
        ),
        migrations.AddField(
            model_name='evening',
            name='played_before_bye',
            field=models.PositiveSmallIntegerField(default=0, help_text='How many of its fixtures had been played when the bye was given'),
        ),
    ]
