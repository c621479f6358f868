#!/usr/bin/env python3
"""Counts the secret formats of a gitleaks configuration that an import replaces.

    run.py GITLEAKS_TOML

For each rule it makes up examples from the rule's own expression, so no real secret is involved.
An expression that asks for a vendor's name beside a value gets the form `VENDOR_API_KEY=value`.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from random import Random
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("HEEDED_BIN", str(PROJECT / "target/release/heeded"))
EXAMPLES = 5
ASSIGNMENT = "{0,5}("
PRINTABLE = [chr(code) for code in range(33, 127)]
CLASSES = {"CATEGORY_DIGIT": r"\d", "CATEGORY_WORD": r"\w", "CATEGORY_SPACE": r"\s"}


def matching(members: list[tuple[Any, Any]]) -> list[str]:
    """The characters of a class."""
    found: set[str] = set()
    for kind, value in members:
        if kind.name == "LITERAL":
            found.add(chr(value))
        elif kind.name == "RANGE":
            found.update(map(chr, range(value[0], value[1] + 1)))
        elif kind.name == "CATEGORY":
            found.update(re.findall(CLASSES.get(value.name, r"\w"), "".join([" ", *PRINTABLE])))
    is_negated = members[0][0].name == "NEGATE"
    return [c for c in PRINTABLE if c.isalnum() and c not in found] if is_negated else sorted(found)


def example(parsed: Any, random: Random) -> str:
    text = ""
    for kind, value in parsed:
        if kind.name == "LITERAL":
            text += chr(value)
        elif kind.name == "IN":
            text += random.choice(matching(value) or [" "])
        elif kind.name in ("ANY", "NOT_LITERAL"):
            text += random.choice("abcdefgh12345678")
        elif kind.name == "BRANCH":
            text += example(random.choice(value[1]), random)
        elif kind.name == "SUBPATTERN":
            text += example(value[3], random)
        elif kind.name.endswith("_REPEAT"):
            low, high, repeated = value
            times = low if kind.name == "MIN_REPEAT" else min(high, max(low, 12))
            text += "".join(example(repeated, random) for _ in range(times))
    return text


def examples(rule: dict[str, Any], random: Random) -> list[str]:
    expression = rule["regex"].replace("(?i)", "").replace(r"\z", "$")
    expression = expression.replace("[[:alnum:]]", "[A-Za-z0-9]")
    expression = expression.replace(r"""(?:[\x60'"\s;]|\\[nr]|$)""", "")
    before = ""
    if "{0,50}?" in expression or "{0,20})[\\s'\"]{0,3}" in expression:
        expression = expression[expression.index(ASSIGNMENT) + len(ASSIGNMENT) - 1 :]
        before = rule["id"].split("-")[0].upper() + "_API_KEY="
    parsed = re._parser.parse(expression)  # type: ignore[attr-defined]
    return [before + example(parsed, random) for _ in range(EXAMPLES)]


def stored(texts: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as home:
        rows = [{"text": f"Use {text} now", "at": 1.7e9 + n} for n, text in enumerate(texts)]
        said = Path(home, "said.json")
        said.write_text(json.dumps(rows))
        env = {"HOME": home, "PATH": os.environ["PATH"]}
        subprocess.run([BINARY, "import", said], env=env, check=True, capture_output=True)
        query = [BINARY, "query", "--json", "SELECT text_raw FROM prompts ORDER BY at"]
        return [row["text_raw"] for row in json.loads(subprocess.check_output(query, env=env))]


def main() -> None:
    rules, random = tomllib.loads(Path(sys.argv[1]).read_text())["rules"], Random(1)
    made = []
    for rule in rules:
        try:
            made += [(rule["id"], text) for text in examples(rule, random)]
        except (KeyError, ValueError, re.error):
            print(f"no example: {rule['id']}")
    texts = stored([text for _, text in made])
    kept = [name for (name, _), text in zip(made, texts, strict=True) if "[redacted " not in text]
    missed = sorted({name for name in kept if kept.count(name) > EXAMPLES // 2})
    print("missed:", ", ".join(missed))
    print(f"{len(made) - len(kept)} of {len(made)} examples were replaced")
    print(f"{len(made) // EXAMPLES - len(missed)} of {len(made) // EXAMPLES} formats mostly were")


if __name__ == "__main__":
    main()
