"""Film a rendered round for the README: what the camera sees, beside the real table's screen.

Example: python -m benchmarks.animation. It needs Chromium.
"""

import io
import time
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.browsing import a_page
from training.render.films import FPS, Film

OUT = Path(__file__).parent.parent / "docs" / "images" / "round.webp"
CAMERA, SCREEN = (560, 315), (800, 450)
GAP = 12
_MOST_FRAMES_FOR_A_CALL = 100


class Animation:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.shots: list[tuple[Image.Image, float]] = []
        self._sent = 0.0

    def show(self, film: Film, until: str, seconds: float) -> None:
        """The deed frame by frame. The wait for its call is cut, and the call is then held."""
        *moving, last = film.jpegs()
        for frame in moving:
            self._send(frame)
            self._shoot(frame, 1 / FPS)
        for _ in range(_MOST_FRAMES_FOR_A_CALL):
            self._send(last)
            if self.page.get_by_text(until).filter(visible=True).count():
                for _ in range(FPS):  # for the screen to stop moving
                    self._send(last)
                return self._shoot(last, seconds)
        raise RuntimeError(f"the screen never said {until!r}: {self.page.inner_text('h1')!r}")

    def _send(self, frame: bytes) -> None:
        """Keep the camera's pace, since the referee doubts its counts if frames come slowly."""
        time.sleep(max(0, self._sent + 1 / FPS - time.monotonic()))
        self._sent = time.monotonic()
        assert self.page.request.post("/page/frames", data=frame).ok

    def _shoot(self, frame: bytes, seconds: float) -> None:
        shot = Image.new("RGB", (CAMERA[0] + GAP + SCREEN[0], SCREEN[1]), "#1f2622")
        camera, screen = (Image.open(io.BytesIO(data)) for data in (frame, self.page.screenshot()))
        shot.paste(camera.resize(CAMERA), (0, (SCREEN[1] - CAMERA[1]) // 2))
        shot.paste(screen.resize(SCREEN, Image.Resampling.LANCZOS), (CAMERA[0] + GAP, 0))
        self.shots.append((shot, seconds))

    def save(self) -> None:
        first, *others = (shot for shot, _ in self.shots)
        durations = [round(1000 * seconds) for _, seconds in self.shots]
        first.save(OUT, save_all=True, append_images=others, duration=durations, quality=70, loop=0)
        print(f"{OUT.name}: {sum(durations) / 1000:.0f} s, {OUT.stat().st_size // 1024} KB")


def main() -> None:
    with a_page(1200, 675) as page:
        game = {"key": "1", "players": ["Ann", "Bo"], "rules": "kids"}
        page.request.post("/api/games", data=game)
        for seat, hour in enumerate((6, 12)):
            tap = {"do": "side", "seat": seat, "hour": hour}
            asked = {"address": "/check", "tab": {}, "key": f"{seat}", "tap": tap}
            assert page.request.post("/page/screen", data=asked).ok
        page.goto("/check")
        page.get_by_role("heading").click()  # a browser gives sound only after a tap
        animation, film = Animation(page), Film(pool=9)
        animation.show(film, "Ann starts", 0.5)
        del animation.shots[:-1]
        animation.show(film.lay(6, "r1-4"), "Well played, Ann!", 2.5)
        animation.show(film.lay(12, "r1-4 | b5 y6 b7"), "Look again, Bo.", 3.5)
        animation.show(film.lay(12, "r1-4").draw(12), "Ann's turn", 1.5)
        animation.show(film.lay(6, "r1-4 | g2-6"), "Ann wins", 3.5)
        animation.save()


if __name__ == "__main__":
    main()
