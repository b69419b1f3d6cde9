from django.urls import path

from tournaments.views import list_check, public

urlpatterns = [
    path("tournament", list_check.hand_in, name="list-check"),
    path("tournament/<slug:slug>", list_check.table, name="list-check-table"),
    path("tournament/<slug:slug>.csv", list_check.table_csv, name="list-check-csv"),
    path("tournament/<slug:slug>/delete", list_check.delete, name="list-check-delete"),
    path("tournament/<slug:slug>/sheets", list_check.progress, name="list-check-progress"),
    path("tournament/<slug:slug>.pdf", list_check.sheets, name="list-check-pdf"),
    path("tournaments/<slug:slug>", public.overview, name="tournament"),
]
