"""Counts what a ledger got right: by the key where it speaks, and elsewhere by a grader."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from judged import Ledger, Row

HALVES = ("tuning", "held out")
FILLER = frozenset(
    re.findall(
        r"\w+",
        "the and for with that this not are use should from into when each all its has have can "
        "will you our any but let lets make also then them they what only just",
    )
)


def half_of(session: str) -> str:
    return HALVES[hashlib.sha256(session.encode()).digest()[0] % 2]


def words(row: Row) -> set[str]:
    fields = (row.get(name) or "" for name in ("body", "quote", "resolved_to", "topic"))
    found = re.findall(r"[^\W_]{2,}", " ".join(fields).lower())
    return {word.removesuffix("s")[:5] for word in found if word not in FILLER and len(word) > 2}


def likeness(label: Row, item: Row) -> float:
    """The share of the shorter one's words that both have. One prompt often says several things."""
    ours, theirs = words(label), words(item)
    return len(ours & theirs) / max(min(len(ours), len(theirs)), 3)


ALIKE = 0.4


@dataclass
class Score:
    ledger: Ledger
    labels: list[Row]
    # A grader's verdict on each row of the sheets, by the row's id.
    grades: dict[str, str] = field(default_factory=dict)

    def half(self, prompt_ids: Iterable[str]) -> str:
        """Whatever was said several times belongs to the half in which it was first said."""
        said = [self.ledger.prompts[id] for id in prompt_ids if id in self.ledger.prompts]
        return half_of(min(said, key=lambda row: (row["at"], row["turn"]))["session"])

    def candidates(self, label: Row) -> list[Row]:
        pool = self.ledger.live + (self.ledger.habits if label["class"] != "task" else [])
        return [item for item in pool if item["prompt_id"] in label["prompt_ids"]]

    def is_live(self, label: Row) -> bool:
        if grade := self.grades.get(label_id(label)):
            return grade == "same"
        return any(self.says(item, label) for item in self.candidates(label))

    def says(self, item: Row, label: Row) -> bool:
        if label["class"] != "task":
            return likeness(label, item) >= ALIKE
        # A trap has sprung only where no other label of that prompt explains the item better.
        others = (other for other in self.labels if item["prompt_id"] in other["prompt_ids"])
        return likeness(label, item) >= max([ALIKE, *(likeness(other, item) for other in others)])

    def sure(self, *classes: str) -> list[Row]:
        return [
            label
            for label in self.labels
            if label["class"] in classes
            and label["confidence"] == "sure"
            and (label["class"] == "task" or not label["reversed_by"])
        ]

    def by_key(self, *classes: str) -> list[tuple[str, bool]]:
        return [(self.half(it["prompt_ids"]), self.is_live(it)) for it in self.sure(*classes)]

    def answers(self) -> list[tuple[str, bool]]:
        """The answers to multiple-choice questions that the key takes for decisions."""
        decisions = [label for label in self.labels if label["class"] == "decision"]
        decided = {id for label in decisions for id in label["prompt_ids"]}
        kept = {it["prompt_id"] for it in self.ledger.live if it.get("class") == "decision"}
        asked = (id for id, row in self.ledger.prompts.items() if row["channel"] == "answer")
        return [(self.half([id]), id in kept) for id in asked if id in decided]

    def graded(self, rows: dict[str, list[str]], verdict: str) -> list[tuple[str, bool]]:
        """`rows` gives each row's prompts. One with no grade is left out."""
        return [
            (self.half(prompts), self.grades[id] == verdict)
            for id, prompts in rows.items()
            if id in self.grades
        ]

    def table(self) -> dict[str, dict[str, tuple[int, int]]]:
        ledger = self.ledger
        work = {item["id"]: [item["prompt_id"]] for item in ledger.open}
        live = {item["id"]: [item["prompt_id"]] for item in ledger.live}
        repeats = {
            repeat_id(row): [ledger.items[id]["prompt_id"] for id in row["item_ids"]]
            for row in ledger.repeats
        }
        rows = {
            "rules and habits that are live or a habit": self.by_key("rule", "habit"),
            "  habits alone": self.by_key("habit"),
            "decisions that are live": self.by_key("decision"),
            "multiple-choice answers kept as decisions": self.answers(),
            "task traps that are live": self.by_key("task"),
            "open rows that were finished (graded)": self.graded(work, "finished"),
            "repeats worth nothing (graded)": self.graded(repeats, "worthless"),
            "live rules that are false (graded)": self.graded(live, "false"),
            "live rules stronger than the words (graded)": self.graded(live, "stronger"),
        }
        return {title: tally(outcomes) for title, outcomes in rows.items()}

    def misses(self) -> list[str]:
        """Of the tuning half alone: nobody who changes the instructions may see the other's."""
        return [
            f"{'sprung' if label['class'] == 'task' else 'missed'} {label['class']} "
            f"{label['prompt_ids'][0]}: {label['body']}"
            for label in self.sure("rule", "habit", "decision", "task")
            if self.half(label["prompt_ids"]) == "tuning"
            and self.is_live(label) == (label["class"] == "task")
        ]


def tally(outcomes: list[tuple[str, bool]]) -> dict[str, tuple[int, int]]:
    parts = {name: [hit for half, hit in outcomes if name == half] for name in HALVES}
    parts["all"] = [hit for _, hit in outcomes]
    return {name: (sum(hits), len(hits)) for name, hits in parts.items()}


def label_id(label: Row) -> str:
    return "label-" + short_hash(label["prompt_ids"][0] + label["body"])


def repeat_id(repeat: Row) -> str:
    return "repeat-" + short_hash(repeat["by"] + repeat["subject"])


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
