"""Score heeded's answers on a real history against its model-labelled key.

    run.py LEDGER -- FLAGS FOR `heeded judge`   import and judge the history there, then score it
    run.py LEDGER                               score a ledger that is judged already

Any backend can be scored: `run.py /tmp/scored -- --backend claude --yes`. With `--sheets DIR`, the
rows that the key does not cover are written there for a grader, and its grades are read back.
"""

import argparse
import json
import os
import sys
from pathlib import Path

import judged
import sheets
from scoring import HALVES, Score

SHARED = Path(os.environ.get("HEEDED_SHARED", judged.ROOT.parent / "shared"))


def judge(folder: Path, history: Path, flags: list[str]) -> float | None:
    """The input tokens a prompt, as the backend reports them or else as heeded estimates them."""
    judged.heeded(folder, "init")
    judged.heeded(folder, "import", str(history))
    report = judged.heeded(folder, "judge", *flags)
    return report["usage"]["input_tokens"] / report["judged"] if report["judged"] else None


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ledger", type=Path)
    parser.add_argument("--key", type=Path, default=SHARED / "data/expected/code-insights.json")
    parser.add_argument(
        "--history", type=Path, default=SHARED / "data/histories/code-insights/transcripts"
    )
    parser.add_argument("--sheets", type=Path, metavar="DIR")
    parser.add_argument("--misses", action="store_true", help="list the tuning half's mistakes")
    parser.add_argument("--json", action="store_true")
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args, flags = parser.parse_args(sys.argv[1:cut]), sys.argv[cut + 1 :]

    try:
        labels = json.loads(args.key.read_text(encoding="utf-8"))["labels"]
    except OSError as error:
        sys.exit(f"{args.key}: {error.strerror}; --key names the labels")
    tokens = judge(args.ledger, args.history, flags) if flags else None
    ledger = judged.read(args.ledger)
    known = [label for label in labels if any(id in ledger.prompts for id in label["prompt_ids"])]
    if len(known) < len(labels):
        print(f"warning: the ledger lacks {len(labels) - len(known)} labels", file=sys.stderr)
    score = Score(ledger, known)
    if args.sheets:
        sheets.write(score, args.sheets)
        score.grades = sheets.read(score, args.sheets)

    table, misses = score.table(), score.misses() if args.misses else []
    if args.json:
        print(json.dumps({"rows": table, "tokens_a_prompt": tokens, "misses": misses}, indent=2))
        return
    print(*misses, " " * 44 + "".join(f"{name:>17}" for name in (*HALVES, "all")), sep="\n")
    for title, parts in table.items():
        cells = (f"{n} of {of} {n / of:4.0%}" if of else "-" for n, of in parts.values())
        print(f"{title:<44}" + "".join(f"{cell:>17}" for cell in cells))
    if tokens:
        print(f"{'input tokens a prompt':<78}{tokens:>17.0f}")


if __name__ == "__main__":
    main()
