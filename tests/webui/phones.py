"""Phones for the tests. They stay on loopback, at an address that is not the laptop's."""

from benchmarks.running import PHONES_HOST
from rummyscan.webui.phones import Address


def listen(on):
    """For `create_app`, where there is no server."""
    return [Address(PHONES_HOST, 80, 81)]


def stranger(app):
    """A client on another device, which knows no secret."""
    client = app.test_client()
    client.environ_base["REMOTE_ADDR"] = PHONES_HOST
    return client


def joined_phone(app, name):
    """Phones must be on."""
    phone = stranger(app)
    secret = app.extensions["phones"].secret
    assert phone.post(f"/api/seats?secret={secret}", json={"name": name}).status_code == 200
    return phone
