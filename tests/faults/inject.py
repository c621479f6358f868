#!/usr/bin/env python3
"""Kills a write, or fails it, at each system call that changes a file. It needs strace.

    inject.py [--sample N] [OPERATION...]

After each, the operation is whole or absent, the next command works, and git is clean.
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from operations import OPERATIONS, remember

from ledger import BINARY, Ledger

CHANGING = "openat,write,pwrite64,fsync,fdatasync,ftruncate,mkdir,rmdir,linkat,chmod,fchmod"
CHANGING += ",?rename,renameat,renameat2,?unlink,unlinkat"
FAULTS = ["signal=KILL:when={n}", "error=ENOSPC:when={n}+", "error=EROFS:when={n}"]
STAGED = "A  mine.txt\n"
# Threads are followed, and programs that heeded runs, such as git, are not.
THREADS = ["-f", "-b", "execve"]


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
    moved = max(n for n, line in enumerate(lines) if re.match(r"rename.*refs/heads.*\.lock", line))
    synced = [re.search("<(.*?)>", line)[1] for line in lines[:moved] if line.startswith("fsync")]
    objects = re.findall(r'rename.*"([^"]*/objects/\w\w/\w{38})"', "\n".join(lines))
    assert objects
    for path in objects:
        assert path in synced and str(Path(path).parent) in synced, path
    assert any(re.search(r"refs/heads/\w+\.lock", path) for path in synced)
    assert any(re.match(r"fsync.*refs/heads/?>", line) for line in lines[moved:])


def started(home):
    home.mkdir()
    ledger = Ledger(home)
    ledger.heeded("init")
    ledger.heeded("remember", "Be brief.", "--project", "/srv/first")
    return ledger


def stage_work(ledger):
    (ledger.path / "mine.txt").write_text("The user's staged work.")
    ledger.git("add", "mine.txt")
    return STAGED


def interrupt(operation, folder, sample):
    """Yields each fault and what became of the write."""
    home, start, log = folder / "home", folder / "start", folder / "log"
    ledger = started(home)
    args = operation.prepare(ledger)
    status = stage_work(ledger) if operation.has_staged_work else ""

    def state():
        answer = ledger.column(operation.sql)
        return answer, int(ledger.git("rev-list", "--count", "HEAD").stdout)

    def reset():
        shutil.rmtree(home)
        shutil.copytree(start, home)

    before = state()
    shutil.copytree(home, start)
    reset()
    lines = traced(ledger, args, log, *THREADS)
    if args != ["sync"]:
        assert_synced_before_it_is_reported(lines)
    reset()
    calls = steps(traced(ledger, args, log), ledger)
    after = state()
    assert before[0] != after[0]
    absent = [(before[0], before[1] + n) for n in range(operation.preludes + 1)]
    rounds = [(call, fault) for call in calls for fault in FAULTS]
    for (name, n, line), fault in Random(1).sample(rounds, min(sample or len(rounds), len(rounds))):
        reset()
        inject = f"inject={name}:{fault.format(n=n)}"
        tracing = ["strace", *THREADS, "-o", log, "-e", f"trace={name}", "-e", inject]
        done = ledger.run(*tracing, BINARY, *args, check=False)
        try:
            assert "panicked" not in done.stderr
            now = state()
            assert now == after or (now in absent and done.returncode != 0), now
            ledger.assert_sound(status)
            ledger.heeded(*args)
            assert state()[0] == after[0]
        except (AssertionError, SystemExit):
            print(f"{args[0]} at {inject}\n{line}\n{done.stderr}", file=sys.stderr)
            raise
        yield fault.split(":")[0], "whole" if now == after else "absent"


def assert_stale_locks_are_named(folder):
    ledger = started(folder / "home")
    stage_work(ledger)
    for lock in ["index.lock", ledger.git("symbolic-ref", "HEAD").stdout.strip() + ".lock"]:
        (ledger.path / ".git" / lock).write_text("left by a git that died")
        refused = ledger.heeded(*remember(ledger), check=False)
        assert refused.returncode == 1 and lock in refused.stderr, refused.stderr
        (ledger.path / ".git" / lock).unlink()
        ledger.assert_sound(STAGED)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, help="a fixed sample of so many faults an operation")
    parser.add_argument("operations", nargs="*", default=list(OPERATIONS))
    args = parser.parse_args()
    for name in args.operations:
        with tempfile.TemporaryDirectory() as folder:
            rounds = Counter(interrupt(OPERATIONS[name], Path(folder).resolve(), args.sample))
        counts = (f"{n} {fault} {outcome}" for (fault, outcome), n in sorted(rounds.items()))
        print(f"{name}: {rounds.total()} faults: {', '.join(counts)}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        assert_stale_locks_are_named(Path(folder).resolve())


if __name__ == "__main__":
    main()
