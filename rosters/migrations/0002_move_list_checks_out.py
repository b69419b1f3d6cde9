from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("rosters", "0001_initial"),
        ("warbands", "0008_rename_keeper_to_player"),
    ]

    operations = [
        migrations.RenameField("tournament", "keeper", "player"),
        migrations.RenameField("entrant", "tournament", "list_check"),
        migrations.SeparateDatabaseAndState(
            # The rows stay where they are. The first migration of `tournaments` takes over their tables.
            database_operations=[
                migrations.AlterModelTable("tournament", "tournaments_listcheck"),
                migrations.AlterModelTable("entrant", "tournaments_entrant"),
            ],
            state_operations=[migrations.DeleteModel("Entrant"), migrations.DeleteModel("Tournament")],
        ),
    ]
