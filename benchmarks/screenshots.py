"""Photograph the real page with the project's samples, for the README.

Example: python -m benchmarks.screenshots
"""

import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.running import CHROMIUM_FLAGS, Server, find_chromium

ROOT = Path(__file__).parent.parent
ROUNDS = [["", "r4 k9", "J b1"], ["k12 k13 y8", "", "r7 b11"], ["b2 b9", "y5", ""]]


def save(page: Page, name: str) -> None:
    page.evaluate("scrollTo(0, 0)")
    page.screenshot(path=ROOT / "docs" / "images" / f"{name}.jpg", quality=85)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as data,
        Server(Path(data)) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        page = browser.new_page(
            base_url=server.url, locale="en-GB", viewport={"width": 1200, "height": 780}
        )
        page.goto("/play?sample=classic")
        page.locator("#headline").wait_for()
        save(page, "best-play")

        page.request.put("/api/rules", data={"rules": "kids"})
        page.goto("/check")
        photo = ROOT / "sample_images" / "kids-mistake.jpg"
        page.locator("#after input[type=file]").set_input_files(photo)
        page.locator("#quiet-status").wait_for()
        page.locator("#done").click()
        page.locator(".fault").wait_for()
        save(page, "check")

        game = {"key": "1", "players": ["Ann", "Bo", "Cy"], "rules": "rummikub", "target": 100}
        page.request.post("/api/games", data=game)
        for key, racks in enumerate(ROUNDS):
            page.request.post("/api/games/1/rounds", data={"key": str(key), "racks": racks})
        page.goto("/scores/1")
        save(page, "scores")


if __name__ == "__main__":
    main()
