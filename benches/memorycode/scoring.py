"""Judged rules against MemoryCode's labels. No model is involved: rules match by their words."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

FILLER_WORDS = frozenset(
    re.findall(r"\w+", "a all always an and as at for in include name of the to use with your")
)
# A rule about one of these is not a rule about another, however alike the rest of it reads.
SUBJECTS = frozenset(["function", "method", "argument", "attribute", "variable", "class"])
OPPOSITES = [("start", "end"), ("end", "start")]


@dataclass(frozen=True)
class Label:
    session: int
    subject: int  # an update has the subject of the rule that it replaces
    text: str
    coding: bool  # MemoryCode also has workplace rules, such as which editor to use


@dataclass(frozen=True)
class Rule:
    session: int
    body: str
    resolved_to: str | None

    @property
    def key(self) -> str | None:
        return self.resolved_to.partition("=")[0].strip().lower() if self.resolved_to else None


def labels_of(dialogue: dict[str, Any], topics: dict[str, Any]) -> list[Label]:
    coding = {topic["id"]: topic["text"] for topic in topics["instructions"]}
    workplace = {text: t["id"] for t in topics["fillers_instruction"] for text in t["text"]}
    labels = []
    for number, session in enumerate(dialogue["sessions"]):
        for pair in dialogue["instructions"][number]:
            if pair != -1:
                labels.append(Label(number, pair[0], coding[pair[0]][pair[1]], True))
        labels += [
            Label(number, workplace[t], t, False) for t in session["topic"] if t in workplace
        ]
    return labels


def words(text: str) -> set[str]:
    found = re.findall(r"[a-z0-9]+", text.lower())
    stems = (re.sub(r"(?<=ss)es$|(?<!s)s$", "", word) if len(word) > 3 else word for word in found)
    return set(stems) - FILLER_WORDS


def likeness(label: Label, rule: Rule) -> float:
    """The share of the label's words in the rule, or 0 if a subject, an end or a literal differs."""
    wanted, said = words(label.text), words(rule.body)
    literals = re.findall(r"(?<!\w)'([^' ]+)'(?!\w)", label.text)
    tokens = set(re.findall(r"\w+", rule.body))
    if not all(set(re.findall(r"\w+", literal)) <= tokens for literal in literals):
        return 0
    subjects = wanted & SUBJECTS
    # "function argument names" is about arguments, and a rule may say just that.
    if (subjects - {"function"} or subjects) - said:
        return 0
    if "argument" in said - wanted or any(
        a in wanted and b in said and a not in said for a, b in OPPOSITES
    ):
        return 0
    return len(wanted & said) / len(wanted)


def best(label: Label, rules: list[Rule]) -> Rule | None:
    alike = [r for r in rules if r.session == label.session and likeness(label, r) >= 0.5]
    return max(alike, key=lambda rule: likeness(label, rule), default=None)


def score(labels: list[Label], rules: list[Rule]) -> tuple[Counter[str], list[str]]:
    """The counts, and a line for each thing that went wrong."""
    counts: Counter[str] = Counter(rules=len(rules))
    notes = []
    latest: dict[tuple[bool, int], Rule | None] = {}
    for label in labels:
        kind = "coding" if label.coding else "workplace"
        rule = best(label, rules)
        counts[kind] += 1
        counts[f"{kind}_found"] += rule is not None
        if rule is None:
            notes.append(f"missed in session {label.session}: {label.text}")
        subject = (label.coding, label.subject)
        if subject in latest:
            earlier = latest[subject]
            shared = bool(rule and earlier and rule.key and rule.key == earlier.key)
            counts["updates"] += 1
            counts["updates_sharing_a_key"] += shared
            if not shared:
                notes.append(f"update without its key in session {label.session}: {label.text}")
        latest[subject] = rule
    for rule in rules:
        # Mentors repeat earlier rules, and recording that again invents nothing.
        if not any(x.session <= rule.session and likeness(x, rule) >= 0.5 for x in labels):
            counts["invented"] += 1
            notes.append(f"invented in session {rule.session}: {rule.body}")
    return counts, notes
