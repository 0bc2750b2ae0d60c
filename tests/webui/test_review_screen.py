"""The review of a round, its puzzles, and its record."""

from urllib.parse import unquote

from tests.webui.household import Device


def test_a_round_is_reviewed_puzzled_over_saved_and_opened(house, laptop):
    house.start(["Ann", "Bo"], "rummikub")
    laptop.do("take-up", table="r1-7")
    ann, other = house.phone("Ann"), Device(laptop.client, "/review")
    ann.show_rack("b4 y4")
    laptop.do("drew"), laptop.play("r1-7 | k1-3")
    # The page's random names are hexadecimal, so they may hold "b4", but never "y4".
    assert "y4" not in ann.go("/review").html  # not before the round is over
    laptop.do("end")
    assert "Keep your rack on your phone" in other.text() and "y4" not in other.html
    assert "2. Bo laid 3 tiles." in ann.press("Next").text("#turns") and "y4" in ann.html
    record = unquote(ann.page.select_one("[download]")["href"].partition(",")[2])

    ann.press("Turn 1, Ann").press("Hint")
    assert ann.page.select_one("#puzzle .wooden .glowing")["data-tile"] == "b4"
    ann.press("r4").press("b4").press("y4").press("New set")
    assert len(ann.page.select("#puzzle .faulty")) == 1 and not ann.text(".verdict")
    assert (
        ann.press("r7").press("r5").press("r6").press("New set").text(".verdict") == "You found it!"
    )
    assert ann.press("Undo").page.select("#puzzle .faulty")

    damaged = other.send("record", upload=record.replace("k2", "k22").encode())
    assert "Line 7" in damaged.json["error"]
    other.do("record", upload=record.encode())
    assert "Turn 1, Ann" in other.text("#misses")
