from django.urls import path

from workshop import views
from workshop.pasting.views import paste_table

urlpatterns = [
    path("packs", views.packs, name="packs"),
    path("packs/paste", paste_table, name="paste-table"),
    path("packs/<str:key>", views.pack_page, name="pack"),
    path("packs/<str:key>/download", views.download, name="download-pack"),
    path("packs/<str:key>/bring-back", views.bring_back, name="bring-back-pack"),
    path("packs/<str:key>/change/<slug:kind>", views.change, name="change-pack"),
    path("pack/<slug:token>", views.pack_link, name="pack-link"),
]
