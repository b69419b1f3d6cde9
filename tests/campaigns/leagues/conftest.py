import pytest

from tests.campaigns.players import (
    Organiser,
)


@pytest.fixture
def organiser():
    return Organiser()


@pytest.fixture
def anna(organiser):
    return organiser.seat("Anna")


@pytest.fixture
def ben(organiser, anna):
    return organiser.seat("Ben")


@pytest.fixture
def cleo(organiser, ben):
    return organiser.seat("Cleo")


@pytest.fixture
def game(organiser, anna, ben):
    """Anna has reported that she beat Ben, and has begun her steps."""
    anna.report("won", ben, scenario="Relic Hunt")
    return organiser.games[0]
