"""Who may do what, tried with clients that the app does not take for the laptop."""

import re
import sqlite3
import time

import pytest

from benchmarks.running import PHONES_HOST
from rummyscan.webui.app import create_app
from rummyscan.webui.storage import settings
from tests.conftest import SAMPLES
from tests.webui.household import Device
from tests.webui.phones import joined_phone, listen, stranger


@pytest.fixture
def app(tmp_path):
    return create_app(tmp_path, listen)


@pytest.fixture
def laptop(app):
    client = app.test_client()
    assert client.put("/api/phones", json={"on": True}).status_code == 200
    return client


@pytest.fixture
def camera(app, laptop):
    client = stranger(app)
    link = re.search(r"https://[\d.]+:81(/camera\?key=[\w-]+)", laptop.get("/phones?camera").text)
    assert client.get(link[1]).status_code == 200
    return client


def is_in(client):
    return client.get("/api/seats").status_code == 200


def every_route(app):
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield method, re.sub(r"<[^>]+>", "1", rule.rule)


def test_a_stranger_gets_nothing_but_a_readable_refusal(app, laptop):
    visitor = stranger(app)
    assert {visitor.open(path, method=how).status_code for how, path in every_route(app)} == {401}
    page = visitor.get("/play", headers={"Accept-Language": "fr"})
    assert page.mimetype == "text/html" and "width=device-width" in page.text
    assert "scanne le code QR" in page.text and "Set-Cookie" not in page.headers


def first_phone(app):
    return app.extensions["phones"].joined[0].id


def test_a_camera_link_can_only_send_frames(app, laptop, camera):
    joined_phone(app, "Zebedee")
    allowed = {
        (how, path)
        for how, path in every_route(app)
        if camera.open(path, method=how).status_code != 403
    }
    assert allowed == {("GET", "/camera"), ("GET", "/static/1"), ("POST", "/page/frames")}
    page = camera.get("/camera").text
    assert "Zebedee" not in page and app.extensions["phones"].secret not in page
    frame = camera.post("/page/frames", data=(SAMPLES / "classic-rack.jpg").read_bytes())
    assert set(frame.json) == {"state", "advice", "width", "wait"}


def test_a_players_phone_cannot_do_what_is_the_laptops(app, laptop):
    phone = joined_phone(app, "Bo")
    assert phone.put("/api/phones", json={"on": False}).status_code == 403
    assert Device(phone).send("phones", on=False).status_code == 403
    for which in (None, first_phone(app)):
        assert Device(phone).send("shut-out", phone=which).status_code == 403
    assert app.extensions["phones"].camera_key not in phone.get("/phones?camera").text


def test_a_secret_stays_only_in_the_address_of_a_page_that_a_qr_code_opens(app, laptop):
    house = app.extensions["phones"]
    for link in (f"/join?secret={house.secret}", f"/camera?key={house.camera_key}"):
        assert stranger(app).get(link).status_code == 200
    assert stranger(app).get(f"/scores?secret={house.secret}").location == "/scores"


def test_no_phone_is_told_anothers_token(app, laptop):
    bo, cy = joined_phone(app, "Bo"), joined_phone(app, "Cy")
    token = bo.get_cookie("rummyscan-seat").value
    assert token not in cy.get("/phones").text


def test_a_removed_phone_stays_out_and_the_others_stay_in(app, laptop, camera):
    bo, cy = joined_phone(app, "Bo"), joined_phone(app, "Cy")
    old_secret = app.extensions["phones"].secret
    Device(laptop, "/phones").press("Remove Bo's phone").press("Remove")
    assert laptop.get("/api/seats").json == {"players": ["Cy"]}
    assert is_in(cy) and not is_in(bo) and camera.get("/camera").status_code == 200
    assert bo.get(f"/join?secret={old_secret}").status_code == 401


def test_a_new_secret_shuts_out_every_phone_and_the_camera(app, laptop, camera):
    bo = joined_phone(app, "Bo")
    Device(laptop).do("shut-out")
    assert is_in(laptop) and not is_in(bo) and camera.get("/camera").status_code == 401
    assert is_in(joined_phone(app, "Bo"))


@pytest.mark.parametrize("who", ["one", "all", "switch"])
def test_shutting_a_phone_out_is_refused_whole_if_it_cannot_be_stored(
    app, laptop, monkeypatch, who
):
    def fill_the_disk(database, changes, save=settings.save):
        save(database, changes)
        raise sqlite3.OperationalError("database or disk is full")

    def stored():
        with app.extensions["household"].store.transaction() as database:
            return settings.load(database)

    def shut_out():
        if who == "switch":
            return laptop.put("/api/phones", json={"on": False}).status_code
        phone = first_phone(app) if who == "one" else None
        return Device(laptop).send("shut-out", phone=phone).status_code

    bo = joined_phone(app, "Bo")
    before = stored()
    monkeypatch.setattr(settings, "save", fill_the_disk)
    assert shut_out() == 507
    assert is_in(bo) and stored() == before
    monkeypatch.undo()
    assert shut_out() == 200
    assert not is_in(bo) and stored() != before


def test_a_screen_that_is_open_on_the_laptop_stays_in_when_phones_come_on(app):
    screen = app.test_client()
    assert screen.get("/phones").status_code == 200 and is_in(screen)
    app.test_client().put("/api/phones", json={"on": True})
    assert is_in(screen) and not is_in(app.test_client())
    screen.environ_base["REMOTE_ADDR"] = PHONES_HOST
    assert not is_in(screen)


def test_with_phones_off_no_secret_lets_one_in(app, laptop, camera):
    bo = joined_phone(app, "Bo")
    laptop.put("/api/phones", json={"on": False})
    assert not is_in(bo) and camera.get("/camera").status_code == 403


@pytest.mark.parametrize(
    ("left_on", "hours_later", "host", "resumed"),
    [
        (True, 1, PHONES_HOST, True),
        (False, 1, PHONES_HOST, False),
        (True, 20, PHONES_HOST, False),
        (True, 1, "127.0.0.3", False),
    ],
)
def test_phones_come_back_only_that_evening_and_on_that_network(
    tmp_path, monkeypatch, left_on, hours_later, host, resumed
):
    first = create_app(tmp_path, lambda on: listen(on) if on else [])
    first.test_client().put("/api/phones", json={"on": left_on})
    later = time.time() + hours_later * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    again = create_app(tmp_path, listen)
    again.extensions["phones"].resume(lambda: [host])
    assert again.extensions["phones"].on == resumed
    assert is_in(again.test_client()) and not is_in(stranger(again))
