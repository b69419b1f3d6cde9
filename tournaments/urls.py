from django.urls import path

from tournaments import views

urlpatterns = [
    path("tournament", views.hand_in, name="tournament"),
    path("tournament/<slug:slug>", views.table, name="tournament-table"),
    path("tournament/<slug:slug>.csv", views.table_csv, name="tournament-csv"),
    path("tournament/<slug:slug>/delete", views.delete, name="tournament-delete"),
    path("tournament/<slug:slug>/sheets", views.progress, name="tournament-progress"),
    path("tournament/<slug:slug>.pdf", views.sheets, name="tournament-pdf"),
]
