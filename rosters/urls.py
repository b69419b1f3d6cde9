from django.urls import path

from rosters.views import api, backups, intake, owner, reader, tournament

urlpatterns = [
    path("import", intake.upload, name="upload"),
    path("import/review", intake.review_draft, name="review"),
    path("backup", backups.backup, name="backup"),
    path("tournament", tournament.hand_in, name="tournament"),
    path("tournament/<slug:slug>", tournament.table, name="tournament-table"),
    path("tournament/<slug:slug>.csv", tournament.table_csv, name="tournament-csv"),
    path("tournament/<slug:slug>/delete", tournament.delete, name="tournament-delete"),
    path("tournament/<slug:slug>/sheets", tournament.progress, name="tournament-progress"),
    path("tournament/<slug:slug>.pdf", tournament.sheets, name="tournament-pdf"),
    path("api/v1/roster.schema.json", api.json_schema, name="json-schema"),
    path("api/v1/check", api.api_check, name="api-check"),
    path("api/v1/warbands", api.api_warbands, name="api-warbands"),
    path("w/<slug:slug>.<slug:extension>", owner.download, name="download"),
    path("w/<slug:slug>/print", owner.print_options, name="print"),
    path("w/<slug:slug>/share", owner.share, name="share"),
    path("w/<slug:slug>/links", owner.change_links, name="links"),
    path("s/<slug:token>", reader.shared, name="shared"),
    path("s/<slug:token>.<slug:extension>", reader.shared_file, name="shared-file"),
    path("s/<slug:token>/copy", reader.copy_shared, name="copy-shared"),
]
