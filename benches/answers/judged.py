"""Reads a judged ledger through the real command."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
HEEDED = os.environ.get("HEEDED_BIN", str(ROOT / "target/release/heeded"))

Row = dict[str, Any]

PROMPTS = """
SELECT p.* FROM prompts p LEFT JOIN judgements j ON j.prompt_id = p.id
WHERE NOT coalesce(j.noise, 0) ORDER BY at, turn
"""
HABITS = """
SELECT i.*, h.body AS shown FROM habits h
JOIN items_said i ON i.topic = h.topic AND i.project IS h.project AND i.class = 'habit'
"""


@dataclass
class Ledger:
    prompts: dict[str, Row]
    live: list[Row]
    # Every item behind a row of `habits`.
    habits: list[Row]
    open: list[Row]
    repeats: list[Row]
    items: dict[str, Row]


def heeded(ledger: Path, *args: str) -> Any:
    argv = [HEEDED, "--ledger", str(ledger), "--json", *args]
    # Only the judge keeps the terminal, to ask before it spends.
    messages = None if args[0] == "judge" else subprocess.PIPE
    done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=messages, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stderr or ''}`heeded {args[0]}` failed, so there is no score")
    return json.loads(done.stdout)


def read(path: Path) -> Ledger:
    if waiting := heeded(path, "query", "SELECT id FROM unjudged"):
        print(f"warning: {len(waiting)} prompts are not judged", file=sys.stderr)
    # A release from before habits can be scored too, as a baseline.
    has_habits = heeded(path, "query", "SELECT 1 FROM sqlite_schema WHERE name = 'habits'")
    return Ledger(
        prompts={row["id"]: row for row in heeded(path, "query", PROMPTS)},
        live=heeded(path, "query", "SELECT * FROM live_parameters ORDER BY at"),
        habits=heeded(path, "query", HABITS) if has_habits else [],
        open=heeded(path, "todo") + heeded(path, "questions"),
        repeats=heeded(path, "repeats"),
        items={row["id"]: row for row in heeded(path, "query", "SELECT * FROM items")},
    )
