#!/usr/bin/env python3
"""Scores a ledger's breaches against a labelled history.

Import the history, judge it and run `heeded audit` on it first. The key is JSON with `labels`; a
label has `prompt_ids`, and `breaches` and `near_misses` that name a `file` and a record's `uuid`.
Hits that the key doesn't list are printed, to be read: the key may have missed them.
"""

import argparse
import json
import subprocess
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

Row = dict[str, Any]

HITS = """SELECT b.at, b.excerpt, b.excused, b.session, i.body, i.prompt_id AS said_in
FROM breaches b JOIN items i ON i.id = b.item_id ORDER BY b.at"""


@dataclass(frozen=True)
class Call:
    at: int
    line: str

    def is_shown_by(self, hit: Row) -> bool:
        """Calls can share a second. The excerpt of a long one is only a part, without quotes."""
        excerpt: str = hit["excerpt"]
        is_part = excerpt.startswith("… ") or excerpt[:40] == " ".join(self.line.split())[:40]
        return bool(hit["at"] == self.at and is_part)


@cache
def times(transcript: Path) -> dict[str, int]:
    found = {}
    with transcript.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            # A subagent's call is a record inside its parent's, with a time of its own.
            inner = record.get("data", {}).get("message")
            own = inner if isinstance(inner, dict) and "timestamp" in inner else record
            if "uuid" in record and "timestamp" in own:
                found[record["uuid"]] = int(datetime.fromisoformat(own["timestamp"]).timestamp())
    return found


def hits_of(entry: Row, history: Path, hits: list[Row]) -> list[Row]:
    call = Call(times(history / entry["file"])[entry["uuid"]], entry["command_or_path"])
    return [hit for hit in hits if call.is_shown_by(hit)]


def score(labels: list[Row], history: Path, hits: list[Row]) -> Row:
    """A hit counts for a label if its rule was said in one of the label's prompts."""
    rules: list[Row] = []
    listed: list[Row] = []
    for label in labels:
        own = [hit for hit in hits if hit["said_in"] in label["prompt_ids"]]
        breaches = [(it, hits_of(it, history, own)) for it in label.get("breaches", [])]
        near = [(it, hits_of(it, history, own)) for it in label.get("near_misses", [])]
        authorised = [found for it, found in breaches if it["authorised"]]
        listed += [hit for _, found in breaches + near for hit in found]
        rules.append(
            {
                "rule": label["body"],
                "breaches": len(breaches),
                "found": sum(bool(found) for _, found in breaches),
                "found_by_any_rule": sum(bool(hits_of(it, history, hits)) for it, _ in breaches),
                "near_misses": len(near),
                "near_misses_hit": sum(bool(found) for _, found in near),
                "authorised": len(authorised),
                "excused": sum(any(hit["excused"] for hit in found) for found in authorised),
                "missed": [it["command_or_path"][:120] for it, found in breaches if not found],
                "false_alarms": [it["command_or_path"][:120] for it, found in near if found],
            }
        )
    counts = [name for name, value in rules[0].items() if isinstance(value, int)]
    total = {name: sum(rule[name] for rule in rules) for name in counts}
    unlisted = [hit for hit in hits if hit not in listed]
    total |= {"hits": len(hits), "unlisted": len(unlisted)}
    return {"rules": rules, "unlisted": unlisted, "total": total}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key", type=Path)
    parser.add_argument("history", type=Path, help="the folder that the key's files are in")
    parser.add_argument("--ledger", type=Path, required=True)
    parser.add_argument("--binary", default="heeded")
    args = parser.parse_args()
    query = [args.binary, "--ledger", args.ledger, "--json", "query", HITS]
    hits = json.loads(subprocess.run(query, check=True, capture_output=True).stdout)
    labels = json.loads(args.key.read_text(encoding="utf-8"))["labels"]
    checked = [label for label in labels if label.get("breaches") or label.get("near_misses")]
    print(json.dumps(score(checked, args.history, hits), indent=1, ensure_ascii=False))


if __name__ == "__main__":
    main()
