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
FORBIDDING = re.compile(r"^(never|don.t|do not|avoid|stop)\b", re.IGNORECASE)
ALIKE = 0.5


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
    found = set(re.findall(r"[a-z0-9]+", text.lower())) - FILLER_WORDS
    stems = (re.sub(r"(?<=ss)es$|(?<!s)s$", "", word) if len(word) > 3 else word for word in found)
    return set(stems) - FILLER_WORDS


def particulars(text: str) -> set[str]:
    """What no paraphrase may lose: quoted literals, numbers, and names inside the sentence."""
    quoted = " ".join(re.findall(r"(?<!\w)'([^' ]+)'(?!\w)", text))
    named = re.findall(r"(?<= )[A-Z0-9]\w*", text)
    return {word.lower() for word in re.findall(r"\w+", quoted) + named}


def contradicts(label: str, body: str) -> bool:
    wanted, said = words(label), words(body)
    if bool(FORBIDDING.search(label)) != bool(FORBIDDING.search(body)):
        return True
    if any(a in wanted and b in said and a not in said for a, b in OPPOSITES):
        return True
    # "function argument names" is about arguments, and a rule may say just that.
    subjects = wanted & SUBJECTS
    return bool((subjects - {"function"} or subjects) - said) or "argument" in said - wanted


def likeness(label: Label, rule: Rule) -> float:
    """The share of the label's words, beyond its subject, that the rule has. 0 if it differs."""
    tokens = set(re.findall(r"\w+", rule.body.lower()))
    if contradicts(label.text, rule.body) or not particulars(label.text) <= tokens:
        return 0
    wanted = words(label.text) - SUBJECTS
    return len(wanted & words(rule.body)) / len(wanted)


def best(label: Label, rules: list[Rule]) -> Rule | None:
    alike = [r for r in rules if r.session == label.session and likeness(label, r) > ALIKE]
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
        if not any(x.session <= rule.session and likeness(x, rule) > ALIKE for x in labels):
            counts["invented"] += 1
            notes.append(f"invented in session {rule.session}: {rule.body}")
    return counts, notes
