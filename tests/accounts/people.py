"""Sending what the account's pages would, from any test client."""

import re

PASSWORD, NEW_PASSWORD = "mud and wire 1914", "a drier trench 1915"


def sign_up(client, username="anna", password=PASSWORD, **fields):
    fields = {"username": username, "password1": password, "password2": password} | fields
    return client.post("/account/sign-up", fields, follow=True)


def sign_in(client, username="anna", password=PASSWORD):
    return client.post("/account/sign-in", {"username": username, "password": password}, follow=True)


def new_password(password=NEW_PASSWORD):
    return {"new_password1": password, "new_password2": password}


def delete_account(client, password=PASSWORD):
    return client.post("/account/delete", {"password": password}, follow=True)


def is_signed_in(client):
    return client.get("/account").status_code == 200


def opens(client, url):
    return client.get(url).status_code == 200


def recovery_link(client):
    return re.search(r'value="http://testserver(/recover/\w+)"', client.get("/recovery").text)[1]
