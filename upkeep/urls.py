from django.urls import path

from upkeep.health import health

urlpatterns = [path("health", health, name="health")]
