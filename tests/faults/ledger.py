"""A ledger in a sealed home, and what must always be true of it."""

import json
import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("HEEDED_BIN", PROJECT / "target/debug/heeded")).resolve()


class Ledger:
    def __init__(self, home, name="ledger"):
        self.path = home / name
        (home / ".gitconfig").write_text("[user]\nname = dev\nemail = dev@example.com\n")
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
        self.env["HEEDED_LEDGER"] = str(self.path)

    def run(self, *command, check=True):
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)
        if check and done.returncode != 0:
            sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
        return done

    def heeded(self, *args, check=True):
        return self.run(BINARY, "--json", *args, check=check)

    def git(self, *args, check=True):
        return self.run("git", "-C", self.path, *args, check=check)

    def column(self, sql):
        return [next(iter(row.values())) for row in json.loads(self.heeded("query", sql).stdout)]

    def assert_sound(self, status=""):
        assert self.git("status", "--porcelain").stdout == status, self.git("status").stdout
        # What heeded locks under its own folder is released by the system.
        locks = [it for it in (self.path / ".git").rglob("*.lock") if it.parent.name != "waiting"]
        assert not locks, locks
        self.git("fsck", "--strict")
