import pytest
from django.test import Client

from tests.accounts.people import sign_in, sign_up
from tests.campaigns.players import Player
from tests.workshop.conftest import maker, maker_of  # noqa: F401


@pytest.fixture(autouse=True)
def _database(db):
    """Every test here needs one."""


@pytest.fixture
def mail(settings, mailoutbox):
    settings.CAN_SEND_EMAIL = True
    return mailoutbox


@pytest.fixture
def anna():
    """She built a warband, then signed up."""
    player = Player("Anna")
    sign_up(player.client)
    return player


@pytest.fixture
def phone(anna):
    """Her second browser."""
    sign_in(client := Client())
    return client
