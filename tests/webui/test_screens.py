"""The round that the server holds, as its screens use it."""

import re
import threading
from urllib.parse import unquote

import pytest

from rummyscan.webui import photos


def turn(client, **fields):
    revision = client.get("/api/round").json["revision"]
    return client.post("/api/round/turns", json={"revision": revision, **fields})


def test_there_is_a_round_before_anything_is_set_up(laptop):
    assert laptop.client.get("/api/round").json == {
        "revision": 0,
        "players": ["Player 1", "Player 2"],
        "current": 0,
        "opened": [False, False],
        "table": "",
        "tiles": [14, 14],
        "pool": 78,
        "out": None,
        "turns": 0,
    }


def test_the_public_routes_play_and_undo(house, laptop):
    house.start()
    played = turn(laptop.client, table="r10-12").json
    assert (played["verdict"], played["tiles"], played["current"]) == ("legal", [11, 14, 14], 1)
    wrong = turn(laptop.client, table="r10-12 | k1-3").json
    assert (wrong["faults"][0]["code"], wrong["penalty"]) == ("low-opening", 3)
    assert (wrong["table"], wrong["tiles"], wrong["current"]) == ("r10 r11 r12", [11, 17, 14], 2)
    assert turn(laptop.client, drew=True).json["turns"] == 3
    for path in ("turns", "undo"):
        stale = {"revision": wrong["revision"], "drew": True}
        assert laptop.client.post(f"/api/round/{path}", json=stale).status_code == 409
    undone = laptop.client.post("/api/round/undo", json={"revision": wrong["revision"] + 1}).json
    assert (undone["turns"], undone["current"]) == (2, 2)


@pytest.mark.parametrize("fields", [{}, {"table": "", "drew": True}, {"table": "r99"}, {"drew": 1}])
def test_a_turn_that_makes_no_sense_is_refused(laptop, fields):
    assert turn(laptop.client, **fields).status_code == 422
    assert laptop.screen["revision"] == 0


def test_a_revision_never_comes_round_again(house, laptop):
    seen = [laptop.screen["revision"]]
    first = house.start()
    for step in (
        lambda: laptop.do("drew"),
        house.start,
        lambda: laptop.client.post(f"/api/games/{first}/resume"),
        lambda: laptop.client.delete(f"/api/games/{first}"),
    ):
        seen.append(laptop.screen["revision"])
        step()
    house.restart()
    seen.append(laptop.screen["revision"])
    assert seen == sorted(set(seen))


def test_a_game_is_resumed_where_it_was_left(house, laptop):
    first = house.start()
    laptop.play("r10-12")
    house.start(["Di", "Ed"], "kids")
    laptop.client.post(f"/api/games/{first}/resume")
    assert (laptop.screen["table"], laptop.screen["current"]) == ("r10 r11 r12", 1)


def test_a_restart_brings_back_the_table_the_verdict_and_the_racks(house, laptop):
    house.start(rules="kids")
    ann = house.phone("Ann")
    ann.show_rack("r1 r2 r4 b9")
    before = laptop.play("r1 r2 r4"), ann.screen
    house.restart()
    for was, device in zip(before, (laptop, ann), strict=True):
        assert device.screen == was


def test_done_waits_for_a_photo_that_is_being_read(house, laptop, photo_of, monkeypatch):
    house.start(rules="kids")
    phone, reading, pressed = house.phone("Ann"), threading.Event(), threading.Event()
    scan_photo = photos.scan_photo

    def slowly(*given, **options):
        reading.set()
        assert pressed.wait(10)
        return scan_photo(*given, **options)

    monkeypatch.setattr(photos, "scan_photo", slowly)
    upload = threading.Thread(target=phone.photograph, args=[photo_of("r1-3")])
    upload.start()
    assert reading.wait(10)
    threading.Timer(0.2, pressed.set).start()
    assert laptop.do("done")["notice"]["headline"] == "Well played, Ann!"
    upload.join()


def test_a_rack_is_sent_to_no_other_device_even_in_its_seat(house, laptop):
    house.start()
    ann, bo = house.phone("Ann"), house.phone("Bo")
    ann.show_rack("k13 k13 y7")
    for other in (bo, laptop):
        other.do("sit", name="Ann", anyway=True)
        for address in ("/play", "/check", "/scores", "/review"):
            assert "k13" not in other.go(address).send("hint").text
        assert "k13" not in other.client.get("/api/shared").text
        assert other.send("tile", held=3, gave="k13").status_code == 409
    assert ann.rack == "k13 k13 y7"


def test_the_review_gives_each_device_only_the_turns_whose_rack_it_gave(house, laptop):
    house.start(["Ann", "Bo"], "kids", dealt=3)
    ann, bo = house.phone("Ann"), house.phone("Bo")
    bo.do("sit", name="Ann", anyway=True)
    for device, rack in [(ann, "r1-3"), (bo, "b1-4"), (ann, "y1-5")]:
        device.show_rack(rack)
        laptop.do("drew"), laptop.do("drew")
    deal = laptop.screen["round_id"]
    laptop.do("end")
    laptop.do("count-rack", seat=0, rack={"tiles": "g1-6"})
    laptop.do("put-away")
    house.restart()
    for device, inks in [(ann, {"r", "y"}), (bo, {"b"}), (laptop, set())]:
        review = unquote(device.go(f"/review?deal={deal}").page.select_one("[download]")["href"])
        assert set(re.findall(r"\b([rbgy])1\b", review)) == inks


def test_an_undo_gives_a_seats_new_keeper_no_tile_that_the_last_one_named(house, laptop):
    house.start(["Ann", "Bo"], dealt=3)
    ann, bo = house.phone("Ann"), house.phone("Bo")
    ann.show_rack("k13 r1 r5")
    laptop.do("drew")
    ann.name_tile(drew="y7"), ann.name_tile(gave="k13")
    bo.do("sit", name="Ann", anyway=True), bo.show_rack("b1 b2 y7")
    laptop.do("undo")
    assert bo.rack == "b1 b2 y7"


def test_a_play_that_is_laid_from_a_phone_may_not_open_with_a_low_twin(house, laptop):
    house.start(["Ann", "Bo"])
    laptop.play("b7 k7 y7 | r10-12")
    reply = house.phone("Bo").send("lay", table="b7 k7 y7 | r10-12 | b7 k7 y7")
    assert reply.status_code == 422 and "21 points" in reply.json["error"]


def test_a_hint_in_mid_turn_keeps_no_rack_and_blames_nobody(house, laptop):
    house.start(["Ann", "Bo"], "kids")
    laptop.play("r4-6"), laptop.do("drew")
    laptop.show_table("r4-7")
    laptop.press("Hint").do("type", board="hint", text="r8 b1")
    assert laptop.press("Tell me more").text(".hint") == "Look at your red 8."
    assert not house.app.extensions["host"].state.rack_access
    assert laptop.screen["seen_table"] == "r4 r5 r6 r7"
    assert laptop.play("r4-8")["notice"]["kind"] == "legal"


@pytest.mark.parametrize("name", ["bold-racks/05.jpg", "black-racks/07.jpg", "black-racks/19.jpg"])
def test_a_rack_given_as_the_table_is_queried_and_not_shared(house, laptop, shared, name):
    house.start()
    ann = house.phone("Ann")
    ann.photograph(shared / "photos" / "test" / name)
    assert "nobody else" in ann.text("dialog") and not laptop.screen["seen"]
    assert ann.press("It is my rack").rack and not laptop.tiles("#table")


def test_a_photo_that_cannot_follow_from_the_table_is_queried(house, laptop, photo_of):
    house.start()
    laptop.play("r8-13")
    laptop.photograph(photo_of("k1-3 | b5-7"))
    assert "not the table of this round" in laptop.text("dialog")
    assert "k11" in laptop.press("Cancel").photograph(photo_of("r8-13 | k11-13"))["seen_table"]
    assert not laptop.text("dialog")


def test_a_player_cannot_lay_out_of_turn_or_lay_nonsense(house):
    house.start()
    ann, bo = house.phone("Ann"), house.phone("Bo")
    assert "Ann's turn" in bo.send("lay", table="r10-12").json["error"]
    assert "needs 30" in ann.send("lay", table="r1-3").json["error"]


def test_house_rules_are_kept_for_each_game(laptop):
    def choose(**fields):
        return laptop.client.put("/api/rules", json=fields).json

    choose(rules="classic", settings={"joker_value": 50})
    choose(rules="kids", keep=True)
    assert choose(rules="classic", keep=True)["joker_value"] == 50


def test_rules_changed_in_mid_round_leave_the_table_alone(house, laptop):
    house.start()
    laptop.play("r10-12")
    change = {"rules": "classic", "keep": True, "settings": {"opening_points": 0}}
    laptop.client.put("/api/rules", json=change)
    house.restart()
    assert laptop.play("r10-12 | k1-3")["notice"]["kind"] == "legal"


def test_switching_phones_changes_nothing_in_the_round(house, laptop):
    house.start()
    before = laptop.play("r10-12")
    for on in (True, False):
        laptop.client.put("/api/phones", json={"on": on})
    assert all(laptop.screen[key] == before[key] for key in ("revision", "seen_table", "notice"))


def test_a_game_that_cannot_be_dealt_is_refused(laptop):
    game = {"key": "k", "players": ["A", "B"], "rules": "kids-mini", "settings": {"dealt": 30}}
    assert laptop.client.post("/api/games", json=game).status_code == 422
    assert laptop.screen["game"] is None


def test_the_verdict_is_worded_for_each_device(house, laptop):
    house.start()
    laptop.play("r10-12")
    assert "Bien joué, Ann" in laptop.exchange(headers={"Accept-Language": "fr"}).json["html"]


def test_in_gin_a_discard_is_on_offer_for_one_turn_and_the_tally_waits(house, laptop):
    house.start(["Ann", "Bo"], "gin")
    assert laptop.do("their-turn", seat=1, others_drew=False)["tiles"] == [10, 11]
    bo = house.phone("Bo")
    bo.show_rack("r1-9 b11 k1"), bo.name_tile(gave="b11"), bo.do("drew")
    assert laptop.do("drew")["discard"] is None
    bo.name_tile(drew="y5")
    assert bo.do("lay", table="r1-9")["tally"] is None
    assert laptop.do("drew")["tally"]["racks"][1]["is_in"]


def test_a_photo_that_lacks_an_old_tile_is_queried_before_any_penalty(house, laptop, photo_of):
    house.start()
    laptop.play("k10-13"), laptop.photograph(photo_of("k10-12 | r10-12"))
    assert laptop.do("done")["notice"]["headline"] == "I cannot see the black 13."
    assert laptop.do("done", nothing_hidden=True)["notice"]["penalty"] == 3


def test_a_misdeal_keeps_its_starter_and_a_joker_in_play_cannot_be_ruled_out(house, laptop):
    house.start()
    laptop.play("r10 r11 J")
    change = {"rules": "classic", "keep": True, "settings": {"jokers": 0}}
    assert laptop.client.put("/api/rules", json=change).status_code == 422
    assert laptop.do("next-round")["current"] == 0


def test_doubts_about_one_table_are_not_held_against_another(house, laptop):
    house.start()
    laptop.show_table("r10 y11 r12", unsure=[{"row": 0, "index": 1, "others": ["r11"]}])
    assert turn(laptop.client, table="k10-12").json["verdict"] == "legal"


def test_a_mistake_that_still_lies_there_can_be_put_back_or_is_asked_about(house, laptop):
    house.start()
    assert laptop.play("k1-3")["notice"]["penalty"] == 3
    assert "back to the rack" in laptop.press("Put it back").text("dialog")
    notice = laptop.play("k1-3 | r10-12")["notice"]
    assert (notice["kind"], notice["turn"], len(notice["new"])) == ("whose", 1, 6)


def test_the_list_of_turns_is_previewed_and_repaired(house, laptop):
    house.start(rules="kids")
    laptop.do("drew"), laptop.play("r1-3 | b1-3"), laptop.show_table("r1-4 | b1-3")
    turns = laptop.press("Menu").press("Correct").text(".turn-list")
    assert turns == "Cy is laying 1 tile. Bo laid 6 tiles. Ann drew a tile."
    laptop.press("Bo laid 6 tiles.").press("🦊Ann", tiles="r1 r2 r3")
    assert laptop.screen["counts"] == ["10", "3", "9"]
    way = " ".join(laptop.page.select(".way")[1].text.split())
    assert "Ann's tiles: 10 → 6." in way
    assert laptop.press(way).screen["counts"] == ["6", "6", "9"]
    laptop.press("Menu").press("Correct").press(
        "Save the counts", **{"count-1": "", "count-2": "4"}
    )
    assert "Bo's tiles: 6 → ?." in laptop.text(".way") and "9 → 4" in laptop.text(".way")
