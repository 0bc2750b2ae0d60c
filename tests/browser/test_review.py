from playwright.sync_api import expect

from tests.browser.conftest import press, rows_in
from tests.browser.screens import SMALL_PHONE, tap, the_round, type_rack
from tests.browser.test_stages import seated


def move(page, codes, slot):
    for code in codes.split():
        page.locator(f"#puzzle button[data-tile={code}]").click()
    page.locator("#puzzle .slot").nth(slot).click()


def test_a_round_is_reviewed_puzzled_over_saved_and_opened(new_page, tmp_path):
    page, other = new_page(**SMALL_PHONE), new_page()
    seated(page, "r1-7")
    type_rack(page, "b4 y4 k9")
    expect(page.locator("#placed")).to_be_visible()
    for turn in ({"drew": True}, {"table": "r1-7 | k1-3"}):
        page.request.post(
            "/api/round/turns", data={"revision": the_round(page)["revision"], **turn}
        )
    assert "b4" not in page.request.get("/page/review").text()  # not before the round is over
    tap(page, "end")
    assert "b4" not in other.request.get("/page/review").text()

    page.goto("/review")
    press(page, "Next →")
    expect(page.locator("#turns")).to_contain_text("2. Bo laid 3 tiles.")
    assert rows_in(page.locator("#turns"))[-1] == "k1 k2 k3"
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save the record").click()

    press(page, "Turn 1, Ann")
    press(page, "Hint")
    expect(page.locator("#puzzle .wooden .glowing")).to_have_attribute("data-tile", "b4")
    move(page, "r4 b4 y4", -1)
    expect(page.locator("#puzzle .faulty")).to_have_count(1)
    move(page, "r7 r5 r6", -1)
    expect(page.locator("#puzzle .verdict")).to_have_text("You found it!")

    record, damaged = saved.value.path(), tmp_path / "damaged.txt"
    damaged.write_text(record.read_text().replace("k2", "k22"))
    other.goto("/review")
    expect(other.locator("#turns")).to_contain_text("Keep your rack on your phone")
    other.locator("input[type=file]").set_input_files(damaged)
    expect(other.locator("#problem")).to_contain_text("Line 7")
    other.locator("input[type=file]").set_input_files(record)
    other.wait_for_url("**/review?file")
    other.reload()
    expect(other.get_by_role("button", name="Turn 1, Ann")).to_be_visible()
