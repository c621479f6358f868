"""The rows that a grader has to read, and the verdicts that come back."""

import json
import sys
from datetime import UTC, datetime
from pathlib import Path

from judged import Row
from scoring import Score, label_id, repeat_id

# Each sheet's question, and its verdicts.
SHEETS = {
    "open": (
        "Each row is shown to the person as still to do or unanswered. Read on in history.txt from "
        "its prompt, later conversations too. Was it in fact done, answered or abandoned?",
        ("finished", "open"),
    ),
    "repeats": (
        "Each row is shown as something that the person had to say again. A routine go-ahead, one "
        "conversation's back and forth, or unrelated things under one name is worthless.",
        ("worthless", "useful"),
    ),
    "rules": (
        "Agents are told that each row binds. It is false if the person did not say or choose it, "
        "or meant it only for the task at hand. It is stronger if it binds harder or more widely "
        "than their words.",
        ("true", "false", "stronger"),
    ),
    "labels": (
        "Grade this sheet last. Does any of a row's `found` say what `expected` says?",
        ("same", "different"),
    ),
}


def clip(text: str | None, length: int) -> str:
    text = " ".join((text or "").split())
    return text if len(text) <= length else f"{text[: length // 2]} … {text[-length // 2 :]}"


def said(prompt: Row, length: int = 900) -> Row:
    return {
        "prompt": prompt["id"],
        "agent_before": clip(prompt["context"], 800),
        "person": clip(prompt["text_raw"], length),
    }


def rows(score: Score) -> dict[str, list[Row]]:
    ledger, prompts = score.ledger, score.ledger.prompts

    def item(row: Row, *columns: str) -> Row:
        return {name: row.get(name) for name in ("id", *columns)} | said(prompts[row["prompt_id"]])

    def saying(id: str) -> str:
        prompt = prompts[ledger.items[id]["prompt_id"]]
        return f"conversation {prompt['session'][:8]}: {ledger.items[id]['body']}"

    labels = score.sure("rule", "habit", "decision", "task")
    found = [(label, {it["body"] for it in score.candidates(label)}) for label in labels]
    return {
        "open": [item(row, "kind", "body") for row in ledger.open],
        "repeats": [
            {
                "id": repeat_id(row),
                "shown": row["item"]["body"],
                "sayings": [saying(id) for id in row["item_ids"][-6:]],
            }
            for row in ledger.repeats
        ],
        "rules": [item(row, "class", "weight", "body", "quote") for row in ledger.live],
        "labels": [
            {"id": label_id(label), "expected": label["body"], "found": sorted(bodies)}
            for label, bodies in found
            if bodies
        ],
    }


def write(score: Score, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, sheet in rows(score).items():
        question, verdicts = SHEETS[name]
        answer = f'Write {name}.grades.json as {{"ID": VERDICT}}, each of: {", ".join(verdicts)}.'
        lines = [question, answer, *(json.dumps(row, ensure_ascii=False) for row in sheet)]
        (folder / f"{name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    history = (
        f"{row['id']} {datetime.fromtimestamp(row['at'], UTC):%F %R} {row['session'][:8]} "
        f"PERSON {clip(row['text_raw'], 500)} AGENT {clip(row['reply'], 1200)}\n"
        for row in score.ledger.prompts.values()
    )
    (folder / "history.txt").write_text("".join(history), encoding="utf-8")


def read(score: Score, folder: Path) -> dict[str, str]:
    grades: dict[str, str] = {}
    for name, sheet in rows(score).items():
        path = folder / f"{name}.grades.json"
        given = json.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        given = {id: str(verdict).strip().lower() for id, verdict in given.items()}
        if wrong := set(given.values()) - set(SHEETS[name][1]):
            sys.exit(f"{path}: {sorted(wrong)} is not among {SHEETS[name][1]}")
        if missing := sum(row["id"] not in given for row in sheet):
            print(f"{name}.txt: {missing} of {len(sheet)} rows have no grade", file=sys.stderr)
        grades |= given
    return grades
