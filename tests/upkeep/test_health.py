from django.db import OperationalError, connection

from armoury.models import Pack


def test_a_sound_server_says_so_in_one_query(stranger, django_assert_num_queries):
    with django_assert_num_queries(1):
        response = stranger.get("/health")
    assert (response.status_code, response.text) == (200, "ok\n")
    assert "no-store" in response["Cache-Control"]
    assert not response.cookies


def test_it_fails_without_packs(stranger):
    Pack.objects.update(is_current=False)
    response = stranger.get("/health")
    assert (response.status_code, response.text) == (503, "no packs\n")


def test_it_fails_without_the_database_and_gives_no_details(stranger):
    def unreachable(*_):
        raise OperationalError("password for db.internal refused")

    with connection.execute_wrapper(unreachable):
        response = stranger.get("/health")
    assert (response.status_code, response.text) == (503, "no database\n")
    assert "no-store" in response["Cache-Control"]
