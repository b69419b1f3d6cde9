"""Move the rows that no query looks into to the `details` of their pack, or of their list."""

from typing import Any

from django.db import migrations

import armoury.fields

# Each model, and the array that its rows belong to. Without one, the row's `kind` names it.
# The order is that in which a list's arrays were loaded: rules, then options.
ARRAYS = {
    "Keyword": "keywords",
    "Ruling": "rulings",
    "Starter": "starters",
    "Spelling": "spellings",
    "Rule": "rules",
    "Option": "options",
    "CampaignTable": None,
    "BattleTable": None,
}


def fold_tables(apps: Any, schema_editor: Any) -> None:
    packs, factions = (apps.get_model("armoury", name).objects for name in ("Pack", "Faction"))
    for pack_id in list(packs.values_list("pk", flat=True)):
        shared: dict[str, Any] = {}
        lists = dict(factions.filter(pack=pack_id).values_list("pk", "details"))
        for model, array in ARRAYS.items():
            for row in apps.get_model("armoury", model).objects.filter(pack=pack_id).order_by("pk"):
                page = {} if row.page is None else {"page": row.page}
                holder = lists.get(getattr(row, "faction_id", None), shared)
                holder.setdefault(array or row.kind, []).append({"name": row.name, **page, **row.details})
        packs.filter(pk=pack_id).update(details=shared)
        for faction_id, details in lists.items():
            factions.filter(pk=faction_id).update(details=details)
    if schema_editor.connection.vendor == "postgresql":
        # PostgreSQL alters no table that has deferred checks pending.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("armoury", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="pack",
            name="details",
            field=armoury.fields.OrderedJSONField(
                blank=True,
                default=dict,
                help_text="What has no model of its own, such as keywords and scenarios",
            ),
        ),
        migrations.RunPython(fold_tables),
        *(migrations.DeleteModel(name) for name in ARRAYS),
    ]
