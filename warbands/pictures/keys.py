"""Where a document names pictures."""

from collections.abc import Collection

from warbands.document import Document, Model


def pictures_in(document: Document) -> set[str]:
    """The keys of its banner and its photos. The fallen keep theirs."""
    fallen = [each.model for each in document.campaign.fallen] if document.campaign else []
    keys = {document.banner, *(model.photo for model in (*document.models, *fallen))}
    return {key for key in keys if key}


def without_pictures(document: Document, keys: Collection[str]) -> Document:
    def cleared(model: Model) -> Model:
        return model.model_copy(update={"photo": None}) if model.photo in keys else model

    if not keys:
        return document
    if campaign := document.campaign:
        fallen = tuple(each.model_copy(update={"model": cleared(each.model)}) for each in campaign.fallen)
        campaign = campaign.model_copy(update={"fallen": fallen})
    banner = None if document.banner in keys else document.banner
    models = tuple(map(cleared, document.models))
    return document.model_copy(update={"banner": banner, "models": models, "campaign": campaign})
