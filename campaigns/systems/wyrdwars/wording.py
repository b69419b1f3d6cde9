"""Counts in words."""


def battles(count: int) -> str:
    return "the next battle" if count == 1 else f"the next {count} battles"


def shards(count: int) -> str:
    return f"{count or 'no'} shard{'s' * (count != 1)}"


def dice(count: int) -> str:
    return f"{count or 'no'} Exploration {'Die' if count == 1 else 'Dice'}"


def faces(rolled: list[int] | tuple[int, ...]) -> str:
    return " ".join(map(str, rolled))
