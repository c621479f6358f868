"""A ledger in a temporary home, its server, and Chromium."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
HEEDED = str(Path(os.environ.get("HEEDED_BIN", ROOT / "target/debug/heeded")).resolve())


class Ledger:
    def __init__(self, home: Path, path: Path) -> None:
        self.path = path
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "HEEDED_LEDGER": str(path),
            "USER": "dev",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    def run(self, *command: str) -> str:
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{command}: {done.stderr}")
        return done.stdout.strip()

    def heeded(self, *args: str) -> str:
        return self.run(HEEDED, *args)

    def git(self, *args: str) -> str:
        who = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"]
        return self.run("git", "-C", str(self.path), *who, *args)

    @contextmanager
    def served(self) -> Iterator[str]:
        """Yield the address that `heeded serve` prints."""
        pipe = subprocess.PIPE
        command = [HEEDED, "serve"]
        with subprocess.Popen(command, env=self.env, stdout=pipe, stderr=pipe, text=True) as server:
            try:
                assert server.stdout and server.stderr
                url = server.stdout.readline().strip()
                if not url:
                    raise RuntimeError(server.stderr.read())
                yield url
            finally:
                server.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        sys.exit("Chromium is not on PATH. Install it, or name it in CHROMIUM.")
    flags = ["--disable-gpu", "--disable-quic", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


def complaints(page: Page) -> list[str]:
    """A list that gathers the page's script errors and policy violations from now on."""
    found: list[str] = []
    page.on("pageerror", lambda error: found.append(str(error)))
    page.on("console", lambda line: found.append(line.text) if line.type == "error" else None)
    return found


def settle(page: Page) -> None:
    """Wait until the parts that are fetched apart have arrived."""
    page.locator("[data-fill]:not(:has(#summary))").first.wait_for(
        state="detached", timeout=120_000
    )
