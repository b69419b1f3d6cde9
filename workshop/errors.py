from armoury.packs.source import PackError


class ChangeError(PackError):
    """A change is refused. The message is meant for the player."""

    def __init__(self, cause: str) -> None:
        super().__init__("", "", cause)
