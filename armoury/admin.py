"""A read-only admin: the packs' files are the only way to change the rules."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from armoury import models


class ReadOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]  # not subscriptable at run time
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(models.Pack)
class PackAdmin(ReadOnlyAdmin):
    list_display = ["key", "digest", "is_current", "installed_at"]


@admin.register(models.Faction, models.Item)
class NamedRowAdmin(ReadOnlyAdmin):
    list_display = ["name", "page", "pack"]
    list_filter = ["pack"]
    ordering = ["pk"]
    search_fields = ["name"]


class PricedAdmin(ReadOnlyAdmin):
    list_filter = ["pack", "faction"]
    list_select_related = ["faction"]
    ordering = ["pk"]

    @admin.display
    def price(self, row: models.Entry | models.Offer) -> str | None:
        return (
            " + ".join(f"{amount} {currency}" for currency, amount in row.cost.items()) if row.cost else None
        )


@admin.register(models.Entry)
class EntryAdmin(PricedAdmin):
    list_display = ["name", "faction", "price", "min", "max", "keywords", "page"]
    search_fields = ["name"]


@admin.register(models.Offer)
class OfferAdmin(PricedAdmin):
    list_display = ["item", "faction", "price", "limit", "only", "stipulations", "kind", "page"]
    search_fields = ["item"]


@admin.register(models.Constraint)
class ConstraintAdmin(ReadOnlyAdmin):
    list_display = ["owner", "kind", "details", "page"]
    list_filter = ["pack", "kind"]
    ordering = ["pk"]
    search_fields = ["owner"]
