import pytest
from django.db import connection

from tests.postgresql import SERVER


@pytest.fixture(scope="module", autouse=True)
def transactional_db(request, django_db_blocker):
    """Threads see only what is committed, so these tests commit, to a copy of the test database.

    This replaces pytest-django's fixture, which would empty the shared database of its packs.
    """
    if not SERVER:
        pytest.skip("SQLite runs one transaction at a time")
    request.getfixturevalue("django_db_setup")
    shared = connection.settings_dict["NAME"]
    with django_db_blocker.unblock():
        connection.creation.clone_test_db("races", verbosity=0)
        connection.close()
        connection.settings_dict["NAME"] = f"{shared}_races"
        yield
        connection.creation.destroy_test_db(shared, verbosity=0)
