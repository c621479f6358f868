"""Holds this heeded to the answers of an earlier release, on a ledger that the earlier one wrote.

    compare.py EARLIER_PROGRAM

An answer may gain fields, and `status` agents. It must be the same before and after the
upgrade, and the earlier program must then refuse the ledger.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import contextmanager
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
NEW = Path(os.environ.get("HEEDED_BIN", PROJECT / "target/debug/heeded")).resolve()
OLD = Path(sys.argv[1]).resolve()
REAL = Path(os.environ.get("HEEDED_SHARED", PROJECT / "../shared")) / "data/transcripts/claude-code"
HOME = tempfile.TemporaryDirectory()
LEDGER = Path(HOME.name, "ledger")
ENV = {"PATH": os.environ["PATH"], "HOME": HOME.name, "HEEDED_LEDGER": str(LEDGER)}
ENV |= {"HEEDED_NOW": "2026-12-01T00:00:00Z", "COLUMNS": "100"}

READS = ["rules", "rules --weight hard --limit 5", "todo", "todo --limit 3", "questions"]
READS += ["conflicts", "projects", "extract", "search preview", "search test", "triage"]
READS += ["skill list", "skill stub", "skill search port", "candidate list", "librarian report"]
READS += ["log", "status", "check", "review HEAD~3..HEAD", "rules --at HEAD~3"]
ROUTES = "health rules todo questions conflicts search?q=tabs exclusions triage triage-count"
ROUTES += " history skills skill?name=flaky-port-tests sql sql.csv?q=SELECT+1 page.css page.js"
ROUTES += " keys.js rows.js walk.js icon.svg"


def run(program, *args, stdin=None):
    options = {"env": ENV, "cwd": HOME.name, "capture_output": True, "text": True}
    return subprocess.run([program, *args], input=stdin, check=False, **options)


def answer(program, *args, stdin=None):
    done = run(program, "--json", *args, stdin=stdin)
    assert done.returncode == 0, (program, args, done.stderr)
    rows = json.loads(done.stdout)
    # The best hits may be ranked anew.
    return sorted(rows, key=lambda hit: hit["id"]) if args[0] == "search" else rows


def losses(old, new, at):
    """Where `new` lacks something of `old`, or differs from it."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from losses(value, new.get(key, "(absent)"), f"{at}.{key}")
    elif isinstance(old, list) and (len(old) == len(new) or at.endswith(".agents")):
        for n, pair in enumerate(zip(old, new, strict=False)):
            yield from losses(*pair, f"{at}[{n}]")
    elif old != new:
        yield f"{at}: {old!s:.120} became {new!s:.120}"


def write_ledger():
    """The demo, then real prompts that a stand-in judges, then a person's decisions."""
    assert run(OLD, "demo", LEDGER).returncode == 0
    if not REAL.is_dir():
        print("skipped the real transcripts: ../shared is absent")
        return
    answer(OLD, "import", REAL)
    answer(OLD, "drop-noise")
    kinds, judged = ["parameter", "directive", "question", "correction", "thought"], []
    for n, prompt in enumerate(answer(OLD, "extract")[:-20]):
        body = f"{n}: {prompt['text_raw'][:80]}"
        item = {"kind": kinds[n % 5], "body": body, "weight": ["hard", "preference"][n % 2]}
        judged.append({"prompt_id": prompt["id"], "items": [item]})
    answer(OLD, "load", "-", stdin=json.dumps(judged))
    rules = [rule["id"] for rule in answer(OLD, "rules") if re.match(r"\d+: ", rule["body"])]
    answer(OLD, "weigh", rules[0], "retracted")
    answer(OLD, "link", rules[1], "supersedes", rules[2])
    answer(OLD, "link", rules[3], "conflicts_with", rules[4])
    answer(OLD, "reword", rules[5], "Reworded.")
    answer(OLD, "mark", answer(OLD, "todo")[0]["id"], "acted")


def reads():
    for table in answer(OLD, "query", "--schema"):
        columns = table["columns"]
        yield ["query", f"SELECT {columns} FROM {table['name']} ORDER BY {columns}"]
    for rule in answer(OLD, "rules")[:8]:
        yield ["show", rule["id"]]
    yield from (read.split() for read in READS)


def lost_flags(*command):
    old, new = (run(program, *command, "--help").stdout for program in (OLD, NEW))
    flags = [set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", text)) for text in (old, new)]
    yield from (f"{' '.join(command)}: {flag} is gone" for flag in flags[0] - flags[1])
    listed = old.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in set(re.findall(r"^  ([a-z-]+)", listed, re.MULTILINE)) - {"help"}:
        yield from lost_flags(*command, name)


@contextmanager
def served():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([NEW, "serve"], env=ENV, **pipes) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def open_every_route():
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with served() as url:
        for route in ["", *ROUTES.split()]:
            assert direct.open(url + route).status == 200, route


def main():
    write_ledger()
    released = [(args, answer(OLD, *args)) for args in reads()]
    found = list(lost_flags())
    for args, old in released:
        found += losses(old, answer(NEW, *args), f"before, {' '.join(args)[-40:]}")
    open_every_route()

    answer(NEW, "projects", "--exclude", "/nowhere/private")
    for args, old in released:
        if args[0] not in ("log", "status", "check", "review") and "--at" not in args:
            found += losses(old, answer(NEW, *args), f"after, {' '.join(args)[-40:]}")
    open_every_route()

    for args in (["rules"], ["remember", "Use tabs."]):
        refused = run(OLD, *args)
        assert refused.returncode == 1 and "format 2" in refused.stderr, refused.stderr
    assert not found, "\n" + "\n".join(found)
    print(f"{len(released)} answers of the release hold, before and after the upgrade")


if __name__ == "__main__":
    main()
