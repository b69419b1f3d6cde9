"""A document to and from the JSON in which revisions, tracked games and tournament entrants store it."""

from collections.abc import Sequence

from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError, from_json

from armoury.installed import stored_edition
from warbands.document import Campaign, Document, LedgerLine, RansomKey
from warbands.edits import EditError

_SHARED_FIELDS = Campaign.model_fields.keys()


def load_document(text: str, pack_versions: Sequence[str]) -> Document:
    """Read a stored document of any version. `pack_versions` are the packs that it was saved under."""
    fields = from_json(text)
    if (campaign := fields.get("campaign")) and "state" not in campaign:
        # Version 1 kept the system's state beside the shared fields.
        campaign["state"] = {key: campaign.pop(key) for key in list(campaign) if key not in _SHARED_FIELDS}
    document = Document.model_validate(fields)
    return _from_version_1(document, pack_versions) if document.version == 1 else document


def _from_version_1(document: Document, pack_versions: Sequence[str]) -> Document:
    """That version kept a joined unit's number in `fireteam`, and a ransom's key as words."""
    models, campaign = document.models, document.campaign
    if any(model.fireteam for model in models) and stored_edition(tuple(pack_versions)).ruleset.units:
        models = tuple(
            each.model_copy(update={"fireteam": None, "joined_unit": each.team}) for each in models
        )
    if campaign:
        campaign = campaign.model_copy(update={"ledger": tuple(map(_with_ransom_key, campaign.ledger))})
    return document.model_copy(update={"version": 2, "models": models, "campaign": campaign})


def _with_ransom_key(line: LedgerLine) -> LedgerLine:
    match (line.reference or "").split():
        case [captor, game, model] if model.isdecimal():
            key = RansomKey(game=game, captor=captor, model=int(model))
        case ["taken", payer, captor, game, model] if payer.isdecimal() and model.isdecimal():
            key = RansomKey(game=game, captor=captor, model=int(model), payer=int(payer))
        case _:
            return line
    return line.model_copy(update={"ransom": key})


def checked_json(document: BaseModel) -> str:
    """Refuses a document that could not be loaded again, since `model_copy` checks nothing."""
    try:
        content = document.model_dump_json(exclude_none=True, warnings=False)
        type(document).model_validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        field = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "content")
        cause = f"its {field.replace('_', ' ')} would not be valid ({fault['msg']})"
        raise EditError(f"That was not saved, because {cause}.") from None
    except PydanticSerializationError:
        raise EditError("That was not saved, because it holds a value that cannot be stored.") from None
    return content
