#!/usr/bin/env python3
"""Races heeded against `git commit` and `git pull` in one ledger: race.py [ROUNDS].

Either side may be refused. What either reported as committed must be there at the end.
"""

import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from ledger import Ledger


def main():
    rounds = int(sys.argv[1]) if sys.argv[1:] else 1000
    random, outcomes = Random(1), Counter()
    rules, notes, untidy = set(), set(), 0
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        ours, theirs = Ledger(Path(folder)), Ledger(Path(folder), "theirs")
        theirs.heeded("init")
        ours.run("git", "clone", "-q", theirs.path, ours.path)

        def remember(n):
            done = ours.heeded("remember", f"Rule {n}.", "--global", check=False)
            if done.returncode == 0:
                rules.add(f"Rule {n}.")
            return "heeded", done.returncode == 0

        def commit(n, check=False):
            (ours.path / f"note-{n}").write_text(str(n))
            done = ours.git("add", f"note-{n}", check=check)
            done = done if done.returncode else ours.git("commit", "-m", "Note", check=check)
            notes.add(f"note-{n}")
            return "git commit", done.returncode == 0

        def pull(n, check=False):
            way = "--rebase" if n % 4 == 1 else "--no-rebase"
            done = ours.git("pull", "-q", way, "--no-edit", check=check)
            return "git pull", done.returncode == 0

        for n in range(rounds):
            rival = pull if n % 2 else commit
            if rival is pull:
                theirs.heeded("remember", f"Theirs {n}.", "--global")
                rules.add(f"Theirs {n}.")
            else:
                theirs.git("pull", "-q", "--ff-only", ours.path)
            lead = random.uniform(-0.02, 0.04 if rival is pull else 0.01)
            racers = [pool.submit(after, lead, remember, n), pool.submit(after, -lead, rival, n)]
            results = [racer.result() for racer in racers]
            outcomes.update(results)
            if not results[1][1]:
                # Git that loses a race says so, and the person runs it again.
                untidy += take_back_what_git_staged(ours)
                rival(n, check=True)
            status = ours.git("status", "--porcelain").stdout
            assert status == "", f"round {n}, {results}:\n{status}"
            if n % 50 == 49 or n == rounds - 1:
                assert set(ours.column("SELECT body FROM live_parameters")) == rules, n
                assert ours.column("SELECT count(*) FROM prompts") == [len(rules)]
                assert notes <= set(ours.git("ls-tree", "--name-only", "HEAD").stdout.split())
        while (ours.path / ".git/gc.pid").exists() or (theirs.path / ".git/gc.pid").exists():
            time.sleep(0.5)
        ours.assert_sound()
    for (who, succeeded), count in sorted(outcomes.items()):
        print(f"{count:5} {who}: {'committed' if succeeded else 'refused'}")
    print(f"{untidy:5} refusals of git's left files staged")
    assert untidy <= rounds // 200


def after(delay, racer, n):
    time.sleep(max(delay, 0))
    return racer(n)


def take_back_what_git_staged(ledger):
    """Whether a git command that failed left ledger files changed, as it can against git too."""
    ledger.git("rebase", "--abort", check=False)
    left = ledger.git("status", "--porcelain", "ledger").stdout
    if left:
        ledger.git("restore", "--source=HEAD", "--staged", "--worktree", "ledger")
        ledger.git("merge", "--quit")
    return bool(left)


if __name__ == "__main__":
    main()
