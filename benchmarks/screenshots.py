"""Photograph the real page at a phone's size, with the project's samples, for the README.

Example: python -m benchmarks.screenshots
"""

from pathlib import Path

from playwright.sync_api import Page

from benchmarks.browsing import a_page

ROOT = Path(__file__).parent.parent
IMAGES, SAMPLES = ROOT / "docs" / "images", ROOT / "sample_images"


def give(page: Page, where: str, sample: str) -> None:
    page.wait_for_selector("#screen:not([inert], [aria-busy=true])")
    page.locator(f"{where} input[type=file]").first.set_input_files(SAMPLES / sample)


def save(page: Page, name: str, ready: str) -> None:
    page.locator(ready).first.wait_for()
    page.wait_for_timeout(1500)  # for the screen to stop moving
    page.screenshot(path=IMAGES / f"{name}.jpg", quality=85)


def main() -> None:
    with a_page(390, 780) as page:
        page.goto("/play?sample=classic")
        save(page, "best-play", "#headline")

        page.request.put("/api/rules", data={"rules": "kids"})
        page.goto("/check")
        give(page, "#now", "kids-mistake.jpg")
        save(page, "check", ".fault")

        game = {"key": "1", "players": ["Ann", "Bo"], "rules": "rummikub", "mode": "scores"}
        page.request.post("/api/games", data=game)
        page.goto("/scores")
        page.get_by_role("button", name="Ann", exact=True).click()
        give(page, "#line-1", "classic-rack.jpg")
        page.get_by_role("button", name="Yes").click()
        save(page, "scores", ".points")


if __name__ == "__main__":
    main()
