"""Turning a document into the JSON that is stored. `model_copy` checks nothing, so this does."""

from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError

from warbands.edits import EditError


def checked_json(document: BaseModel) -> str:
    """Refuses a document that could not be loaded again."""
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
