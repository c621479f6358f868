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
    rules, notes = set(), set()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        ours, theirs = Ledger(Path(folder)), Ledger(Path(folder), "theirs")
        theirs.heeded("init")
        ours.run("git", "clone", "-q", theirs.path, ours.path)

        def remember(n, delay):
            time.sleep(delay)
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

        def pull(_n, check=False):
            done = ours.git("pull", "-q", "--no-rebase", "--no-edit", check=check)
            return "git pull", done.returncode == 0

        for n in range(rounds):
            rival = pull if n % 2 else commit
            if rival is pull:
                theirs.heeded("remember", f"Theirs {n}.", "--global")
                rules.add(f"Theirs {n}.")
            delay = random.uniform(0, 0.04 if rival is pull else 0.01)
            racers = [pool.submit(remember, n, delay), pool.submit(rival, n)]
            results = [racer.result() for racer in racers]
            outcomes.update(results)
            if not results[1][1]:
                # Git that loses a race says so, and the person runs it again.
                if rival is pull:
                    recover_from_pull(ours)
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


def recover_from_pull(ledger):
    """A merge that git began and could not commit is git's to take back."""
    ledger.git("merge", "--abort", check=False)


if __name__ == "__main__":
    main()
