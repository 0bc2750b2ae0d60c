"""Play the sample and draw a tile in Firefox, against the rummyscan of the Python that is named."""

import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path

from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

from benchmarks.running import Server


def play(firefox: Marionette, url: str) -> None:
    def wait_for(element: str, text: str) -> None:
        shown = "return document.querySelector(arguments[0])?.innerText"
        Wait(firefox, timeout=60).until(
            lambda _: text in (firefox.execute_script(shown, [element]) or ""),  # None in mid-load
            message=f"{element} never said {text!r}",
        )

    firefox.start_session()
    firefox.timeout.implicit = 60
    firefox.navigate(f"{url}/play?sample=classic&language=en")
    wait_for("#headline", "Lay 7 tiles")

    firefox.navigate(f"{url}/start")
    firefox.find_element(By.CSS_SELECTOR, "#screen:not([inert]) [value=taps]").click()
    firefox.find_element(By.CSS_SELECTOR, "#set-up .primary").click()
    wait_for("#whose-turn", "Player 1")
    drew = "//*[@aria-disabled='false']//button[normalize-space()='I drew']"
    firefox.find_element(By.XPATH, drew).click()
    wait_for("#whose-turn", "Player 2")


def main(python: str) -> None:
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "Firefox is not on the PATH"
    os.environ.pop(
        "PYTHONPATH", None
    )  # it was for `benchmarks`; the server must not see the source
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), python=python) as server:
        firefox = Marionette(bin=program, headless=True, gecko_log=f"{folder}/firefox.log")
        try:
            play(firefox, server.url)
        finally:
            firefox.cleanup()


main(sys.argv[1])
gc.collect()  # Firefox's profile is removed when it is collected, which fails once Python is ending
print("Firefox plays the sample, and passes a turn.")
