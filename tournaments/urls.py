from django.urls import path

from tournaments import views

urlpatterns = [
    path("tournament", views.hand_in, name="list-check"),
    path("tournament/<slug:slug>", views.table, name="list-check-table"),
    path("tournament/<slug:slug>.csv", views.table_csv, name="list-check-csv"),
    path("tournament/<slug:slug>/delete", views.delete, name="list-check-delete"),
    path("tournament/<slug:slug>/sheets", views.progress, name="list-check-progress"),
    path("tournament/<slug:slug>.pdf", views.sheets, name="list-check-pdf"),
]
