from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0008_earlier_byes'),
    ]

    operations = [
        migrations.AddField(
            model_name='league',
            name='time_zone',
            field=models.CharField(db_default='UTC', default='UTC', help_text='In which its dates are shown', max_length=64),
        ),
    ]
