#!/usr/bin/env python3
"""Scores the judge on labelled statements of instruction files.

    directives.py DATA WORK [--sample N] -- FLAGS FOR `heeded judge`   write, import, judge, score
    directives.py DATA WORK [--sample N]                               score what WORK holds

DATA has a YAML file for each project, with `statements` that have `text`, `type` (directive or
description) and `enforceability`. Each becomes an AGENTS.md under WORK. A sample is of whole
projects, drawn with --seed until it has N labelled statements. It needs PyYAML.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random
from typing import Any

import yaml  # type: ignore[import-untyped,unused-ignore]

Row = dict[str, Any]

STATEMENTS = """SELECT p.cwd, p.turn AS line, i.body, i.broken_by, i.id IS NULL AS waits,
    i.kind = 'parameter' AND i.weight != 'retracted' AND i.status != 'dropped' AS is_rule
FROM prompts p LEFT JOIN items i ON i.prompt_id = p.id"""


def heeded(work: Path, *args: str | Path) -> Any:
    command = [os.environ.get("HEEDED_BIN", "heeded"), "--ledger", work / "ledger", "--json", *args]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def projects(data: Path, sample: int | None, seed: int) -> dict[str, list[Row]]:
    files = sorted(data.glob("*.yaml"))
    Random(seed).shuffle(files)
    chosen: dict[str, list[Row]] = {}
    for file in files:
        if sample is None or sum(map(len, chosen.values())) < sample:
            chosen[file.stem] = yaml.safe_load(file.read_text(encoding="utf-8"))["statements"]
    return chosen


def write(folder: Path, labels: list[Row]) -> None:
    """Puts the statements back in their order, and notes the lines that each then has."""
    lines: list[str] = []
    for label in labels:
        own = label["text"].splitlines()
        label["span"] = range(len(lines) + 1, len(lines) + len(own) + 1)
        lines += own
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "AGENTS.md").write_text("\n".join(lines) + "\n", encoding="utf-8")


def score(labelled: dict[str, list[Row]], rows: list[Row]) -> Row:
    """A label became a rule if any statement that starts within its lines did."""
    shares: dict[str, list[bool]] = {"directive": [], "description": [], "per_event_pattern": []}
    patterns: list[Row] = []
    unmatched = 0
    for project, labels in labelled.items():
        own = [row for row in rows if Path(row["cwd"]).name == project]
        for label in labels:
            found = [row for row in own if row["line"] in label["span"]]
            unmatched += not found
            shares[label["type"]].append(any(row["is_rule"] for row in found))
            if label["type"] == "directive" and label.get("enforceability") == "per_event":
                drafted = [row for row in found if row["broken_by"]]
                shares["per_event_pattern"].append(bool(drafted))
                patterns += [{"rule": it["body"], "broken_by": it["broken_by"]} for it in drafted]
    totals = {name: f"{sum(hits)} of {len(hits)}" for name, hits in shares.items()}
    waiting = sum(row["waits"] for row in rows)
    return {"patterns": patterns, **totals, "with_no_statement": unmatched, "unjudged": waiting}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path, help="a folder outside any repository")
    parser.add_argument("--sample", type=int, metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args, flags = parser.parse_args(sys.argv[1:cut]), sys.argv[cut + 1 :]

    labelled = projects(args.data, args.sample, args.seed)
    for project, labels in labelled.items():
        write(args.work / "projects" / project, labels)
    if flags:
        heeded(args.work, "init")
        heeded(args.work, "import", args.work / "projects")
        heeded(args.work, "judge", *flags)
    rows = heeded(args.work, "query", STATEMENTS)
    print(json.dumps(score(labelled, rows), indent=1, ensure_ascii=False))


if __name__ == "__main__":
    main()
