from django.urls import path

from compendium import views

urlpatterns = [
    path("rules", views.default_edition, name="compendium"),
    path("rules/differences", views.differences, name="differences"),
    path("rules/<str:path>", views.index, name="edition"),
    path("rules/<str:path>/lists/<str:key>", views.faction_list, name="list"),
    path("rules/<str:path>/lists/<str:list_key>/<str:key>", views.entry, name="entry"),
    path("rules/<str:path>/items", views.items, name="items"),
    path("rules/<str:path>/items/<str:key>", views.item, name="item"),
    path("rules/<str:path>/keywords", views.keywords, name="keywords"),
    path("rules/<str:path>/keywords/<str:key>", views.keyword, name="keyword"),
    path("rules/<str:path>/campaign", views.campaign, name="campaign-tables"),
    path("rules/<str:path>/reference", views.reference, name="reference"),
    path("rules/<str:path>/scenarios", views.scenarios, name="scenarios"),
    path("rules/<str:path>/scenarios/<str:key>", views.scenario, name="scenario"),
    path("rules/<str:path>/generator", views.generator, name="generator"),
    path("rules/<str:path>/tables", views.roll_tables, name="roll-tables"),
    path("rules/<str:path>/tables/<str:key>", views.roll_table, name="roll-table"),
    path("rules/<str:path>/rulings", views.rulings, name="rulings"),
]
