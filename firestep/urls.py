from django.contrib import admin
from django.urls import include, path
from django.views.generic import TemplateView

from firestep import offline
from upkeep.health import health

urlpatterns = [
    path("", include("warbands.urls")),
    path("", include("compendium.urls")),
    path("", include("rosters.urls")),
    path("", include("importers.urls")),
    path("", include("campaigns.urls")),
    path("", include("battles.urls")),
    path("", include("tournaments.urls")),
    path("", include("workshop.urls")),
    path("", include("accounts.urls")),
    path("health", health, name="health"),
    path("manifest.webmanifest", offline.manifest, name="manifest"),
    path("service-worker.js", offline.service_worker, name="service-worker"),
    path("offline", TemplateView.as_view(template_name="offline.html"), name="offline"),
    path("offline/pages", offline.pages_to_store, name="pages-to-store"),
    path("robots.txt", TemplateView.as_view(template_name="robots.txt", content_type="text/plain")),
    path("admin/", admin.site.urls),
]

handler400 = "firestep.errors.bad_request"
handler403 = "firestep.errors.forbidden"
handler404 = "firestep.errors.not_found"
handler500 = "firestep.errors.server_error"
