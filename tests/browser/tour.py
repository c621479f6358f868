"""Open every page of a ledger in light, in dark and at a narrow width.

    tests/browser/run.sh tour.py LEDGER FOLDER

Saves screenshots in FOLDER and prints how long the server took for each page, the first time and
again. Fails if a page reports an error or is wider than its window.
"""

import sys
import tempfile
import time
from pathlib import Path
from typing import Literal

from harness import Ledger, chromium, complaints, settle
from playwright.sync_api import Browser, Page

LOOKS: dict[str, tuple[int, Literal["light", "dark"]]] = {
    "light": (1280, "light"),
    "dark": (1280, "dark"),
    "narrow": (390, "light"),
}

LISTS = {
    "morning": "",
    "rules": "rules",
    "rules-searched": "rules?q=test",
    "habits": "habits",
    "guards": "guards",
    "todo": "todo",
    "todo-last": "todo?page=100000",
    "questions": "questions",
    "conflicts": "conflicts",
    "search": "search?q=test",
    "triage": "triage",
    "exclusions": "exclusions",
    "history": "history",
    "skills": "skills",
    "sql": "sql?q=SELECT+id,+kind,+body,+topic,+position+FROM+items+LIMIT+8",
}

# A page that is reached by the first such link on a list.
DETAILS = {
    "item": ("rules", "item?"),
    "life": ("guards", "item?"),
    "prompt": ("exclusions", "item?"),
    "reason": ("exclusions", "exclusions?reason"),
    "commit": ("history", "review?commit"),
    "branch": ("history", "review?branch"),
    "undo": ("history", "undo?"),
    "skill": ("skills", "skill?"),
}


def milliseconds(page: Page, url: str) -> int:
    start = time.perf_counter()
    if not page.request.get(url, timeout=120_000).ok:
        raise RuntimeError(f"{url} did not load")
    return round((time.perf_counter() - start) * 1000)


def timed_routes(page: Page, url: str) -> dict[str, str]:
    routes = {}

    def add(name: str, route: str) -> None:
        routes[name] = route
        first, again = (milliseconds(page, url + route) for _ in range(2))
        print(f"{name:16}{first:6} ms{again:6} ms again")

    for name, route in LISTS.items():
        add(name, route)
    for name, (start, link) in DETAILS.items():
        page.goto(url + start)
        for found in page.locator(f'main a[href^="{link}"]').all()[:1]:
            add(name, found.get_attribute("href") or "")
    return routes


def tour(browser: Browser, url: str, folder: Path | None) -> list[str]:
    """Return what is wrong."""
    page = browser.new_page()
    faults = complaints(page)
    for name, route in timed_routes(page, url).items():
        page.goto(url + route)
        settle(page)
        for look, (width, scheme) in LOOKS.items():
            page.set_viewport_size({"width": width, "height": 900})
            page.emulate_media(color_scheme=scheme)
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append(f"{name} is wider than {width} pixels")
            if folder:
                page.evaluate("scrollTo(0, 0)")
                page.screenshot(
                    path=folder / f"{name}-{look}.png", full_page=name in ("morning", "life")
                )
    page.close()
    return faults


def main() -> None:
    path, folder = (Path(given).resolve() for given in sys.argv[1:3])
    with (
        tempfile.TemporaryDirectory() as home,
        Ledger(Path(home), path).served() as url,
        chromium() as browser,
    ):
        faults = tour(browser, url, folder)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
