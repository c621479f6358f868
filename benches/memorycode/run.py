"""Score a model's judgements against the labels of MemoryCode (Cohere Labs, Apache-2.0).

    run.py [--data DIR] [--dialogues N...] [--json] -- FLAGS FOR `heeded judge`

Each dialogue is imported into a ledger of its own and judged by the real command, so any backend
can be scored: `run.py --dialogues 104 116 -- --backend claude --yes`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from dialogues import session_id, write_transcripts
from scoring import Rule, labels_of, score

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("HEEDED_SHARED", ROOT.parent / "shared"))
HEEDED = os.environ.get("HEEDED_BIN", str(ROOT / "target/release/heeded"))

RULES = """
SELECT session, body, resolved_to FROM items JOIN prompts ON prompts.id = prompt_id
WHERE kind = 'parameter' AND weight <> 'retracted' AND status <> 'dropped' ORDER BY at
"""


def heeded(ledger: Path, *args: str) -> Any:
    argv = [HEEDED, "--ledger", str(ledger), "--json", *args]
    # Only the judge keeps the terminal, to ask before it spends.
    messages = None if args[0] == "judge" else subprocess.PIPE
    done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=messages, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stderr or ''}`heeded {args[0]}` failed, so there is no score")
    return json.loads(done.stdout)


def judged_rules(name: str, dialogue: dict[str, Any], flags: list[str]) -> list[Rule]:
    numbers = {session_id(name, n): n for n in range(len(dialogue["sessions"]))}
    with tempfile.TemporaryDirectory() as temporary:
        transcripts, ledger = Path(temporary, "transcripts"), Path(temporary, "ledger")
        transcripts.mkdir()
        write_transcripts(name, dialogue, transcripts)
        heeded(ledger, "init")
        heeded(ledger, "import", str(transcripts))
        heeded(ledger, "judge", *flags)
        rows = heeded(ledger, "query", RULES)
    return [Rule(numbers[row["session"]], row["body"], row["resolved_to"]) for row in rows]


def read(path: Path) -> Any:
    try:
        return json.loads(path.read_text(encoding="utf-8"))
    except OSError as error:
        sys.exit(f"{path}: {error.strerror}; --data names MemoryCode's folder")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--data", type=Path, default=SHARED / "data/memorycode")
    parser.add_argument("--dialogues", type=int, nargs="+", metavar="N", help="default: all")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("flags", nargs="*")
    args = parser.parse_args()

    topics = read(args.data / "topics.json")
    chosen = [args.data / f"dialogue_{number}.json" for number in args.dialogues or []]
    total: Counter[str] = Counter()
    notes = []
    for path in chosen or sorted(args.data.glob("dialogue_*.json")):
        dialogue = read(path)
        rules = judged_rules(path.stem, dialogue, args.flags)
        counts, found = score(labels_of(dialogue, topics), rules)
        total.update(counts)
        notes += [f"{path.stem}: {note}" for note in found]

    if args.json:
        print(json.dumps({**total, "invented": total["invented"], "notes": notes}, indent=2))
        return
    for note in notes:
        print(note)
    for title, part, whole in (
        ("coding rules found", "coding_found", "coding"),
        ("workplace rules found", "workplace_found", "workplace"),
        ("updates that share a key", "updates_sharing_a_key", "updates"),
        ("rules invented", "invented", "rules"),
    ):
        print(f"{title:<26}{total[part]:>5} of {total[whole]}")


if __name__ == "__main__":
    main()
