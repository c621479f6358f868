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
from pathlib import Path

from work import CALLS, HOOKS, Bench, Results

PROJECT = Path(__file__).resolve().parents[2]
NOKORI = "nokori==0.5.54"

# The work, its baseline, and the highest ratio that is acceptable.
BULK = [
    ("import", "python", 1.0),
    ("import again", "python", 0.03),
    ("load all", "python", 0.75),
    ("reindex", "python", 0.75),
    ("audit", "python, calls", 1.0),
    ("audit again", "python, calls", 0.03),
]
SINGLE = [
    ("load 40", "git commit", 1.5),
    ("mark", "git commit", 1.5),
    ("read after revert", "git commit", 1.5),
    ("query", "sqlite3", 1.5),
    *((event, f"nokori {event}", 0.05) for event in HOOKS),
    *((name, "/bin/true", 5) for name in CALLS),
]


def report(title: str, results: Results, first: Results | None, growth: float = 1.0) -> None:
    """`first` is the smallest ledger's results, of which this one is `growth` times the size."""
    print(f"\n## {title}\n")
    print("| work | ms | baseline | ms | ratio | at most | growth | at most | peak MB |")
    print("|---|--:|---|--:|--:|--:|--:|--:|--:|")
    for work, baseline, limit in BULK + SINGLE:
        if work not in results:
            continue
        ours, theirs = results[work].median, results[baseline].median
        allowed = 1.2 * growth if (work, baseline, limit) in BULK else 2
        grown = f"{ours / first[work].median:.1f} | {allowed:g}" if first else " | "
        print(
            f"| {work} | {ours * 1000:,.1f} | {baseline} | {theirs * 1000:,.1f} "
            f"| {ours / theirs:.3f} | {limit} | {grown} | {results[work].peak_mb:.0f} |"
        )
    listed = {name for row in BULK + SINGLE for name in row[:2]}
    rest = [(name, timings) for name, timings in results.items() if name not in listed]
    others = (f"`{name}` {t.median * 1000:,.0f} ms, {t.peak_mb:.0f} MB" for name, t in rest)
    print("\n" + "; ".join(others), flush=True)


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

    first = None
    for prompts in args.prompts:
        with tempfile.TemporaryDirectory(prefix="heeded-speed-") as folder:
            bench = Bench(binary, args.generator.resolve(), Path(folder), prompts)
            results = bench.bulk(args.rounds) | bench.reads() | bench.audits(args.rounds, prompts)
            results |= bench.single(singles) | bench.hooks(singles, nokori)
            results |= bench.guarded_calls(20 * singles)
            report(f"{prompts:,} prompts", results, first, prompts / args.prompts[0])
            if first is None and args.commits:
                bench.small_commits(args.commits)
                after = bench.single(singles) | bench.hooks(singles, nokori)
                report(f"{prompts:,} prompts, after {args.commits:,} commits", after, results)
                print(bench.shell.output(bench.git("count-objects", "-vH")))
            first = first or results


if __name__ == "__main__":
    main()
