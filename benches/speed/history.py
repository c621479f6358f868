#!/usr/bin/env python3
"""Made-up Claude Code transcripts, and a stand-in judge for them. Both are deterministic.

history.py FOLDER --prompts N [--seed S] [--shell]
history.py --judge < extracted.json > judged.json
"""

import argparse
import json
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any
from uuid import UUID

VOCABULARY = """always never why keep move check drop split retry the a this every flaky nightly
    slow parser worker cache test lockfile branch schema port token page job before after"""
WORDS = VOCABULARY.split()
KINDS = ["parameter", "question", "directive", "thought", "correction"]
# With --shell, the agent runs these. A third are commits, and the last breaks a rule.
LINES = 25 * [
    "cd web && cargo test --workspace 2>&1 | tail -20",
    "grep -rn '{words}' src | head",
    "git status --short && git diff --stat",
    "git switch -c next && git push -u origin next",
    *2 * ["git add -A && git commit -m \"$(cat <<'EOF'\n{words}\nEOF\n)\""],
] + ["git commit --flag0"]


def sentence(random: Random, words: int) -> str:
    return " ".join(random.choices(WORDS, k=words)).capitalize() + "."


def write_conversation(random: Random, folder: Path, prompts: int, shell: bool) -> None:
    session = str(UUID(int=random.getrandbits(128)))
    cwd = f"/home/dev/project-{random.randrange(12)}"
    at = datetime(2025, 1, 1, tzinfo=UTC) + timedelta(minutes=random.randrange(500_000))
    output = sentence(random, 700)
    lines, parent = [], None
    for _ in range(prompts):
        call = {"type": "tool_use", "id": "t", "name": "Read", "input": {"file_path": "main.rs"}}
        result = {"type": "tool_result", "tool_use_id": "t", "content": output}
        for role, content in [
            ("user", sentence(random, 2 + int(random.expovariate(1 / 25)))),
            *[("assistant", [call]), ("user", [result])] * 2,
            ("assistant", [{"type": "text", "text": sentence(random, 50)}]),
        ]:
            uuid, at = str(UUID(int=random.getrandbits(128))), at + timedelta(seconds=20)
            if shell and content == [call]:
                line = random.choice(LINES).format(words=sentence(random, 30))
                call |= {"id": uuid, "name": "Bash", "input": {"command": line}}
                result["tool_use_id"] = uuid
            record = {"parentUuid": parent, "uuid": uuid, "sessionId": session, "cwd": cwd}
            record |= {"type": role, "timestamp": at.isoformat()}
            lines.append(json.dumps(record | {"message": {"role": role, "content": content}}))
            parent = uuid
    path = folder / cwd.replace("/", "-") / f"{session}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n")


def judgement(prompt: dict[str, Any]) -> dict[str, Any]:
    random = Random(prompt["id"])
    items = [
        {
            "kind": random.choice(KINDS),
            "body": sentence(random, 12),
            "weight": random.choice(["hard", "preference", "preference"]),
        }
        for _ in range(random.randint(1, 2))
    ]
    return {"prompt_id": prompt["id"], "items": items}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("history"))
    parser.add_argument("--prompts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--judge", action="store_true")
    parser.add_argument("--shell", action="store_true", help="the calls are shell lines")
    args = parser.parse_args()
    if args.judge:
        json.dump([judgement(prompt) for prompt in json.load(sys.stdin)], sys.stdout)
        return
    random = Random(args.seed)
    for done in range(0, args.prompts, 40):
        write_conversation(random, args.folder, min(40, args.prompts - done), args.shell)


if __name__ == "__main__":
    main()
