#!/usr/bin/env python3
"""Prints heeded's speed as ratios to baselines that are measured in the same run.

It builds the release binary and its own histories, and installs nokori from PyPI.
It needs git and the sqlite3 program.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from measure import Timings
from work import CALLS, SCREENS, Bench, Results

PROJECT = Path(__file__).resolve().parents[2]
NOKORI = "nokori==0.5.54"

# The work, its baseline, and the highest ratio that is acceptable.
RATIOS = [
    ("import", "python", 0.7),
    ("import again", "python", 0.03),
    ("load all", "python", 0.6),
    ("reindex", "python", 0.6),
    ("undo --dry-run", "load all", 0.5),
    ("audit", "python, calls", 1.0),
    ("audit again", "python, calls", 0.03),
    ("load 40", "git commit", 1.5),
    ("mark", "git commit", 1.5),
    ("read after revert", "git commit", 1.5),
    ("query", "sqlite3", 1.1),
    ("SessionStart", "nokori SessionStart", 0.03),
    ("UserPromptSubmit", "nokori UserPromptSubmit", 0.03),
    ("SessionEnd", "nokori SessionEnd", 0.05),
    *((name, "/bin/true", 5) for name in CALLS),
]
# How much longer the work may take in a ledger ten times the size.
GROWTH = {"SessionStart": 1.3, "UserPromptSubmit": 1.3} | dict.fromkeys(SCREENS, 2)
MOST_MB = 150


def report(title: str, results: Results) -> None:
    print(f"\n## {title}\n")
    print("| work | ms | baseline | ms | ratio | at most | peak MB |")
    print("|---|--:|---|--:|--:|--:|--:|")
    for work, baseline, limit in RATIOS:
        if work in results:
            ours, theirs = results[work].median, results[baseline].median
            print(
                f"| {work} | {ours * 1000:,.1f} | {baseline} | {theirs * 1000:,.1f} "
                f"| {ours / theirs:.3f} | {limit} | {results[work].peak_mb:.0f} |"
            )
    listed = {name for row in RATIOS for name in row[:2]}
    rest = [(name, timings) for name, timings in results.items() if name not in listed]
    others = (f"`{name}` {t.median * 1000:,.0f} ms, {t.peak_mb:.0f} MB" for name, t in rest)
    print("\n" + "; ".join(others))
    peak, name = max((timings.peak_mb, name) for name, timings in results.items())
    print(f"\nPeak memory: {peak:.0f} MB, in `{name}`. At most {MOST_MB}.", flush=True)


def report_growth(small: Bench, large: Bench, rounds: int) -> None:
    """The two ledgers take turns, so that a change in the machine's speed is not read as growth."""
    before: Results = defaultdict(Timings)
    after: Results = defaultdict(Timings)
    for done in range(rounds):
        for bench, results in [(small, before), (large, after)]:
            bench.conversation(results, f"growth-{done}")
            bench.screens(results)
    print(f"\n## From {small.prompts:,} to {large.prompts:,} prompts\n")
    print("| work | ms | ms | growth | at most |")
    print("|---|--:|--:|--:|--:|")
    for work, limit in GROWTH.items():
        first, then = before[work].median, after[work].median
        print(f"| {work} | {first * 1000:.1f} | {then * 1000:.1f} | {then / first:.2f} | {limit} |")


def install_nokori() -> Path:
    venv = Path(os.environ.get("HEEDED_TOOLS", PROJECT / "target/tools")) / "nokori"
    if not (venv / "bin/nokori").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "-q", NOKORI], check=True)
    return venv / "bin/nokori"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prompts", type=int, nargs="+", default=[12_500, 125_000])
    parser.add_argument("--commits", type=int, default=20_000, help="small commits; 0 skips them")
    parser.add_argument("--rounds", type=int, default=3, help="of bulk work; single work has 5x")
    parser.add_argument("--binary", type=Path, help="measure this instead of building one")
    parser.add_argument("--generator", type=Path, default=Path(__file__).with_name("history.py"))
    args = parser.parse_args()
    if args.binary is None:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=PROJECT, check=True)
    binary = (args.binary or PROJECT / "target/release/heeded").resolve()
    nokori, singles = install_nokori(), 5 * args.rounds

    with tempfile.TemporaryDirectory(prefix="heeded-speed-") as folder:
        benches = []
        for prompts in args.prompts:
            bench = Bench(binary, args.generator.resolve(), Path(folder, str(prompts)), prompts)
            results = bench.bulk(args.rounds) | bench.reads() | bench.audits(args.rounds)
            results |= bench.single(singles) | bench.hooks(singles, nokori)
            report(f"{prompts:,} prompts", results | bench.guarded_calls(20 * singles))
            benches.append(bench)
        first, *larger = benches
        for bench in larger:
            report_growth(first, bench, 2 * singles)
        if args.commits:
            first.small_commits(args.commits)
            after = first.single(singles) | first.hooks(singles, nokori)
            report(f"{first.prompts:,} prompts, after {args.commits:,} commits", after)
            print(first.shell.output(first.git("count-objects", "-vH")))


if __name__ == "__main__":
    main()
