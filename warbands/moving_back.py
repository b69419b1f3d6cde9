"""Restoring what a move lost: a budget that stopped at zero, an item's terms, two names that became one."""

from warbands.document import Choice, Document, Model, OwnedItem


def _models(document: Document) -> list[Model]:
    fallen = document.campaign.fallen if document.campaign else ()
    return [*document.models, *(each.model for each in fallen)]


def _keys(document: Document) -> dict[int, str]:
    """The entry of each model and the offer of each copy, by id."""
    copies = [*document.arsenal, *(copy for model in _models(document) for copy in model.kit)]
    return {model.id: model.entry for model in _models(document)} | {copy.id: copy.offer for copy in copies}


def restore_unedited(moved: Document, *, now: Document, on_arrival: Document, earlier: Document) -> Document:
    """`earlier` became `on_arrival` by a move, and `now` by later edits. `moved` is `now` moved back."""
    present, arrived = _keys(now), _keys(on_arrival)
    keys = {number: key for number, key in _keys(earlier).items() if present.get(number) == arrived[number]}

    def copies(old: tuple[OwnedItem, ...]) -> tuple[OwnedItem, ...]:
        return tuple(copy.model_copy(update={"offer": keys.get(copy.id, copy.offer)}) for copy in old)

    def model(old: Model) -> Model:
        return old.model_copy(update={"entry": keys.get(old.id, old.entry), "kit": copies(old.kit)})

    def choices(*versions: tuple[Choice, ...]) -> tuple[Choice, ...]:
        """A move keeps the order of choices, so each version lines up with the one that it came from."""
        of_moved, of_now, of_arrival, of_earlier = versions
        was = dict(zip(of_arrival, of_earlier, strict=True))
        if of_now == of_arrival:
            return of_earlier
        return tuple(was.get(old, new) for old, new in zip(of_now, of_moved, strict=True))

    # A model that has joined a stack since must stay like the rest of it.
    models: list[Model] = []
    for each in map(model, moved.models):
        if models and each.stack and each.stack == (first := models[-1]).stack:
            pairs = zip(each.kit, first.kit, strict=True)
            kit = tuple(copy.model_copy(update={"offer": other.offer}) for copy, other in pairs)
            models.append(each.model_copy(update={"entry": first.entry, "kit": kit}))
        else:
            models.append(each)
    update: dict[str, object] = {
        "layers": earlier.layers,
        "budget": _budget(moved, now, on_arrival, earlier),
        "choices": choices(moved.choices, now.choices, on_arrival.choices, earlier.choices),
        "models": tuple(models),
        "arsenal": copies(moved.arsenal),
    }
    if moved.campaign and now.campaign and on_arrival.campaign and earlier.campaign:
        campaigns = moved.campaign, now.campaign, on_arrival.campaign, earlier.campaign
        records = {
            "fallen": tuple(
                each.model_copy(update={"model": model(each.model)}) for each in moved.campaign.fallen
            ),
            "raised_limits": choices(*(campaign.raised_limits for campaign in campaigns)),
        }
        update["campaign"] = moved.campaign.model_copy(update=records)
    return moved.model_copy(update=update)


def _budget(moved: Document, now: Document, on_arrival: Document, earlier: Document) -> dict[str, int]:
    if now.budget == on_arrival.budget:
        return earlier.budget
    unedited = {key for key, amount in now.budget.items() if amount == on_arrival.budget.get(key)}
    return moved.budget | {key: amount for key, amount in earlier.budget.items() if key in unedited}
