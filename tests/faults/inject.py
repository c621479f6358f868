#!/usr/bin/env python3
"""Kills a write, or fails it, at each system call that changes a file. It needs strace.

After each, the operation is whole or absent, the next command works, and git is clean.
"""

import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ledger import BINARY, Ledger

CHANGING = "openat,write,pwrite64,fsync,fdatasync,ftruncate,mkdir,rmdir,linkat,chmod,fchmod"
CHANGING += ",?rename,renameat,renameat2,?unlink,unlinkat"
FAULTS = ["signal=KILL:when={n}", "error=ENOSPC:when={n}+", "error=EROFS:when={n}"]
STAGED = "A  mine.txt\n"

# One adds files and one rewrites a file. Each has a query whose answer it changes.
OPERATIONS = [
    (
        ["remember", "Use tabs."],
        "SELECT count(*) FROM prompts UNION ALL SELECT count(*) FROM items",
    ),
    (["projects", "--alias", "shop", "first"], "SELECT project FROM prompts"),
]


def traced(ledger, args, log, *flags):
    ledger.run("strace", "-y", *flags, "-o", log, "-e", f"trace={CHANGING}", BINARY, *args)
    return log.read_text().splitlines()


def steps(lines, ledger):
    """Each call of a clean run that could change a file, as its name and its number."""
    seen, found = Counter(), []
    for line in lines:
        name = line.split("(")[0]
        seen[name] += 1
        writes = name != "openat" or re.search("O_CREAT|O_WRONLY|O_RDWR", line)
        # SQLite's own pages are many, and its atomicity is not ours to test: take a sample.
        is_sampled = name != "pwrite64" or seen[name] % 12 == 1
        if str(ledger.path) in line and writes and is_sampled:
            found.append((name, seen[name], line))
    return found


def assert_synced_before_it_is_reported(lines):
    """Objects are flushed before the ref moves, and the ref before the command ends."""
    lines = [line.split(maxsplit=1)[1] for line in lines]
    moved = next(n for n, line in enumerate(lines) if re.match(r"rename.*refs/heads.*\.lock", line))
    synced = [re.search("<(.*?)>", line)[1] for line in lines[:moved] if line.startswith("fsync")]
    objects = re.findall(r'rename.*"([^"]*/objects/\w\w/\w{38})"', "\n".join(lines))
    assert objects
    for path in objects:
        assert path in synced and str(Path(path).parent) in synced, path
    assert any(re.search(r"refs/heads/\w+\.lock", path) for path in synced)
    assert any(re.match(r"fsync.*refs/heads/?>", line) for line in lines[moved:])


def main():
    rounds = Counter()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        ledger, start, log = Ledger(home), home / "start", home / "log"
        ledger.heeded("init")
        ledger.heeded("remember", "Be brief.", "--project", "first")
        (ledger.path / "mine.txt").write_text("The user's staged work.")
        ledger.git("add", "mine.txt")
        shutil.copytree(ledger.path, start)

        def reset():
            shutil.rmtree(ledger.path)
            shutil.copytree(start, ledger.path)

        for args, sql in OPERATIONS:
            reset()
            before = ledger.column(sql)
            reset()
            assert_synced_before_it_is_reported(traced(ledger, args, log, "-f"))
            reset()
            calls = steps(traced(ledger, args, log), ledger)
            after = ledger.column(sql)
            assert before != after
            for name, n, line in calls:
                for fault in FAULTS:
                    reset()
                    inject = f"inject={name}:{fault.format(n=n)}"
                    tracing = ["strace", "-f", "-o", log, "-e", f"trace={name}", "-e", inject]
                    done = ledger.run(*tracing, BINARY, *args, check=False)
                    try:
                        assert "panicked" not in done.stderr
                        state = ledger.column(sql)
                        commits = ledger.git("rev-list", "--count", "HEAD").stdout.strip()
                        assert (state, commits) in [(before, "2"), (after, "3")], (state, commits)
                        assert state == after or done.returncode != 0
                        ledger.assert_sound(STAGED)
                        ledger.heeded(*args)
                        assert ledger.column(sql) == after
                    except (AssertionError, SystemExit):
                        print(f"at {inject}\n{line}\n{done.stderr}", file=sys.stderr)
                        raise
                    rounds[fault.split(":")[0], "whole" if state == after else "absent"] += 1

        for lock in ["index.lock", ledger.git("symbolic-ref", "HEAD").stdout.strip() + ".lock"]:
            reset()
            (ledger.path / ".git" / lock).write_text("left by a git that died")
            refused = ledger.heeded("remember", "Use tabs.", check=False)
            assert refused.returncode == 1 and lock in refused.stderr, refused.stderr
            (ledger.path / ".git" / lock).unlink()
            ledger.assert_sound(STAGED)
            rounds["stale lock", "absent"] += 1
    for (fault, outcome), count in sorted(rounds.items()):
        print(f"{count:5} {fault}: {outcome}")


if __name__ == "__main__":
    main()
