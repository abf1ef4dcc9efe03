"""Counting frames while a simulated hand works a map."""

import statistics
from pathlib import Path

from playwright.sync_api import Page

SECONDS = 6
SCREEN = {"width": 1366, "height": 768}
SCRIPT = Path(__file__).with_suffix(".js").read_text()


def frames(page: Page, selector: str, gesture: str) -> list[float]:
    """The milliseconds that each frame took."""
    return page.evaluate(SCRIPT, {"selector": selector, "gesture": gesture, "seconds": SECONDS})


def rate(times: list[float]) -> float:
    return round(1000 / statistics.mean(times))
