from django.urls import path

from importers.views import api, backups, intake

urlpatterns = [
    path("import", intake.upload, name="upload"),
    path("import/review", intake.answer, name="review"),
    path("backup", backups.backup, name="backup"),
    path("api/v1/roster.schema.json", api.json_schema, name="json-schema"),
    path("api/v1/check", api.api_check, name="api-check"),
    path("api/v1/warbands", api.api_warbands, name="api-warbands"),
]
