"""The writes that inject.py interrupts. Each prepares a ledger, and returns its arguments."""

import json
from collections.abc import Callable
from dataclasses import dataclass

# A stand-in for the librarian's model, which makes one skill of whatever it is shown.
SKILL = {
    "action": "create",
    "name": "free-ports",
    "description": "Let the system choose the port of a test.",
    "triggers": ["port", "listen", "address in use"],
    "body": "Listen on port 0.",
}


def remember(ledger):
    return ["remember", "Use tabs.", "--global"]


def alias(ledger):
    return ["projects", "--alias", "shop", "/srv/first"]


def upgrade(ledger):
    config = ledger.path / "heeded.toml"
    config.write_text(config.read_text().replace("format = 2", "format = 1"))
    ledger.git("commit", "-am", "Stand for an earlier release")
    return remember(ledger)


def import_(ledger):
    said = ledger.path.parent / "said.jsonl"
    rows = [{"text": f"Rule {n}.", "at": f"2026-01-0{n}", "session": f"s{n}"} for n in (1, 2)]
    said.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return ["import", said]


def load(ledger):
    ledger.heeded(*import_(ledger))
    items = [{"kind": "parameter", "body": "A rule.", "weight": "hard"}]
    ids = ledger.column("SELECT id FROM unjudged")
    judged = ledger.path.parent / "judged.json"
    judged.write_text(json.dumps([{"prompt_id": id, "items": items} for id in ids]))
    return ["load", judged]


def librarian(ledger):
    candidate = ledger.path.parent / "candidate.md"
    candidate.write_text("Listen on port 0, and ask the socket for its port.")
    ledger.heeded("candidate", "add", "--trigger", "address in use", candidate)
    return ["librarian", "--yes", "--model-command", f"echo '{json.dumps([SKILL])}'"]


def undo(ledger):
    return ["undo", json.loads(ledger.heeded(*load(ledger)).stdout)["commit"], "--yes"]


def sync(ledger):
    """Both sides have a commit of their own, so the write is a merge."""
    remote, other = ledger.path.parent / "remote", ledger.path.parent / "other"
    ledger.run("git", "clone", "-q", "--bare", ledger.path, remote)
    ledger.git("remote", "add", "origin", remote)
    ledger.heeded("sync")
    ledger.heeded("--ledger", other, "init", "--from", remote)
    ledger.heeded("--ledger", other, "remember", "Use pnpm.", "--global")
    ledger.heeded("--ledger", other, "sync")
    ledger.heeded(*remember(ledger))
    return ["sync"]


@dataclass
class Operation:
    prepare: Callable
    # A query whose answer the write changes.
    sql: str
    # How many commits it may have made while that answer is still the old one.
    preludes: int = 0
    # Whether the user has work staged meanwhile, which a merge refuses.
    has_staged_work: bool = True


COUNTS = "SELECT count(*) FROM prompts UNION ALL SELECT count(*) FROM items"
OPERATIONS = {
    "remember": Operation(remember, COUNTS),
    "alias": Operation(alias, "SELECT project FROM prompts"),
    "upgrade": Operation(upgrade, COUNTS, preludes=1),
    "import": Operation(import_, COUNTS),
    "load": Operation(load, COUNTS),
    "librarian": Operation(librarian, "SELECT name FROM skills"),
    "undo": Operation(undo, COUNTS),
    "sync": Operation(sync, COUNTS, has_staged_work=False),
}
