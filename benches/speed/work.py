"""The work that is timed, each beside its baseline."""

import json
import shutil
import sys
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from measure import Command, Shell, Timings

Results = dict[str, Timings]

READ_EVERY_LINE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.open(encoding="utf-8"):
        json.loads(line)
"""
COUNT = "SELECT count FROM possibility_count"
READS = ["rules", "todo --all", "search the", "status", "check", "export --format json", "log"]
READS += ["repeats", "triage --json", "review HEAD"]
# As many rows as a terminal gets.
SCREENS = ["rules --limit 40", "digest --limit 10"]
HOOKS = {
    "SessionStart": "session-start",
    "UserPromptSubmit": "user-prompt-submit",
    "SessionEnd": "session-end",
}

# Lines that no guard stops. The second has a program that many patterns name, so it gets parsed.
CALLS = {
    "PreToolUse": "cargo test --workspace 2>&1 | tail -20",
    "PreToolUse, near miss": "git add -A && git commit -m 'Mend the parser'",
}
RULES, PATTERNS = 1200, 200


def rule(n: int) -> dict[str, object]:
    """The first `PATTERNS` rules have a pattern each: on git, on another program, or on an edit."""
    command = ["git commit", "git push", f"tool{n} run", None][n % 4]
    pattern = {"command": command, "with": [f"--flag{n}"], "example": f"{command} --flag{n}"}
    patterns = [pattern if command else {"path": [f"generated/m{n}/**"]}]
    item = {"kind": "parameter", "weight": "hard", "body": f"Keep to convention {n}."}
    return {**item, "broken_by": patterns if n < PATTERNS else None}


class Bench:
    """One history, and the ledger that is made from it."""

    def __init__(self, binary: Path, generator: Path, folder: Path, prompts: int) -> None:
        self.folder, self.history, self.ledger = folder, folder / "history", folder / "ledger"
        self.shell = Shell(folder / "home")
        self.shell.env["HEEDED_LEDGER"] = str(self.ledger)
        self.binary, self.prompts = binary, prompts
        self.generator: Command = [sys.executable, generator]
        self.shell.output([*self.generator, self.history, "--prompts", str(prompts)])

    def heeded(self, *args: str | Path) -> Command:
        return [self.binary, *args]

    def git(self, *args: str) -> Command:
        return ["git", "-C", self.ledger, *args]

    def stand_in_judge(self, results: Results, *selection: str) -> Path:
        extracted, judged = self.folder / "extracted.json", self.folder / "judged.json"
        self.shell.time(results["extract"], self.heeded("extract", *selection), stdout=extracted)
        self.shell.time(Timings(), [*self.generator, "--judge"], stdin=extracted, stdout=judged)
        return judged

    def bulk(self, rounds: int) -> Results:
        """Leaves a ledger in which every prompt is judged."""
        results: Results = defaultdict(Timings)
        timed = self.shell.time
        for done in range(rounds):
            shutil.rmtree(self.ledger, ignore_errors=True)
            self.shell.output(self.heeded("init"))
            timed(results["python"], [sys.executable, "-c", READ_EVERY_LINE, self.history])
            timed(results["import"], self.heeded("import", self.history))
            for _ in range(5):
                timed(results["import again"], self.heeded("import", self.history))
            if done == 0:
                judged = self.stand_in_judge(results)
            timed(results["load all"], self.heeded("load", judged))
            timed(results["undo --dry-run"], self.heeded("undo", "--dry-run"))
            timed(results["reindex"], self.heeded("reindex"))
        return results

    def reads(self) -> Results:
        """Commands that have no baseline, for their memory."""
        results: Results = defaultdict(Timings)
        for line in READS:
            self.shell.time(results[line], self.heeded(*line.split()))
        return results

    def single(self, rounds: int) -> Results:
        results: Results = defaultdict(Timings)
        timed = self.shell.time
        items = self.open_items(rounds)
        for item in items:
            name = f"note-{item}.txt"
            (self.ledger / name).write_text(name)
            timed(results["git commit"], self.git("add", name), self.git("commit", "-m", name))
            self.shell.output(self.heeded("query", COUNT))
            timed(results["mark"], self.heeded("mark", item, "acted"))

            self.shell.output(self.heeded("import", self.more_prompts(40)))
            timed(
                results["load 40"], self.heeded("load", self.stand_in_judge(defaultdict(Timings)))
            )
            self.shell.output(self.git("revert", "--no-edit", "HEAD"))
            timed(results["read after revert"], self.heeded("query", COUNT))
            self.shell.output(self.git("revert", "--no-edit", "HEAD"))
            self.shell.output(self.heeded("query", COUNT))
            for _ in range(5):
                timed(results["sqlite3"], ["sqlite3", self.ledger / ".heeded/index.sqlite", COUNT])
                timed(results["query"], self.heeded("query", COUNT))
        return results

    def screens(self, results: Results) -> None:
        for line in SCREENS:
            self.shell.time(results[line], self.heeded(*line.split()))

    def hooks(self, rounds: int, nokori: Path) -> Results:
        results: Results = defaultdict(Timings)
        for n in range(rounds):
            self.conversation(results, f"s{n}", nokori)
        return results

    def conversation(self, results: Results, session: str, nokori: Path | None = None) -> None:
        """Its three hooks, each after nokori's if that is given."""
        transcript = min(self.history.glob("*/*.jsonl"))
        with transcript.open() as lines:
            cwd = json.loads(next(lines))["cwd"]
        payload, answer = self.folder / "payload.json", self.folder / "answer.json"
        for event, theirs in HOOKS.items():
            fields = {"hook_event_name": event, "session_id": session, "source": "startup"}
            fields |= {"cwd": cwd, "transcript_path": str(transcript)}
            fields["prompt"] = "split the flaky parser and retry the nightly worker"
            payload.write_text(json.dumps(fields))
            if nokori:
                self.shell.time(results[f"nokori {event}"], [nokori, "hook", theirs], stdin=payload)
            hook = self.heeded("hook", "claude")
            self.shell.time(results[event], hook, stdin=payload, stdout=answer)
            if event == "SessionStart" and "Hard rules" not in answer.read_text():
                raise RuntimeError(f"the start hook gave no rules: {answer.read_text()}")
            # The capture that a hook leaves running must not slow what is timed next.
            time.sleep(0.2)

    def guarded_calls(self, rounds: int) -> Results:
        """The hook before a tool call, in a project whose every pattern is set to `deny`."""
        project, said = self.folder / "guarded", self.folder / "guide.jsonl"
        project.mkdir()
        row = {"text": "The guide.", "project": str(project), "at": "2025-01-01T00:00:00Z"}
        said.write_text(json.dumps(row) + "\n")
        self.shell.output(self.heeded("import", said))
        [prompt] = json.loads(self.shell.output(self.heeded("extract", "--project", project)))
        said.write_text(
            json.dumps([{"prompt_id": prompt["id"], "items": list(map(rule, range(RULES)))}])
        )
        self.shell.output(self.heeded("load", said))
        sql = "SELECT id FROM live_parameters WHERE broken_by IS NOT NULL"
        for item in self.shell.output(self.heeded("query", "--csv", sql)).split()[1:]:
            self.shell.output(self.heeded("guard", item, "deny"))

        def payload(line: str) -> Path:
            fields = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(project)}
            said.write_text(
                json.dumps(fields | {"tool_name": "Bash", "tool_input": {"command": line}})
            )
            return said

        results: Results = defaultdict(Timings)
        hook, answer = self.heeded("hook", "claude"), self.folder / "answer.json"
        for name, line in (CALLS | {"PreToolUse, stopped": "git commit --flag0"}).items():
            stdin = payload(line)
            for _ in range(rounds):
                self.shell.time(results["/bin/true"], ["/bin/true"], stdin=stdin)
                self.shell.time(results[name], hook, stdin=stdin, stdout=answer)
            if ('"deny"' in answer.read_text()) == (name in CALLS):
                raise RuntimeError(f"the guards gave the wrong answer for: {line}")
        return results

    def audits(self, rounds: int) -> Results:
        """Shell calls against every pattern, in a ledger of their own. All its rules are global."""
        history, ledger = self.folder / "calls", self.folder / "audited"
        own: Command = [sys.executable, Path(__file__).with_name("history.py")]
        self.shell.output([*own, history, "--prompts", str(self.prompts), "--shell"])

        def heeded(*args: str | Path) -> Command:
            return self.heeded("--ledger", ledger, *args)

        self.shell.output(heeded("init"))
        self.shell.env["HEEDED_NOW"] = "2024-12-01T00:00:00Z"
        for n in range(PATTERNS):
            patterns = json.dumps(rule(n)["broken_by"])
            self.shell.output(heeded("remember", f"Rule {n}.", "--global", "--broken-by", patterns))
        del self.shell.env["HEEDED_NOW"]
        self.shell.output(heeded("import", history))

        results: Results = defaultdict(Timings)
        timed = self.shell.time
        for _ in range(rounds):
            timed(results["python, calls"], [sys.executable, "-c", READ_EVERY_LINE, history])
            timed(results["audit"], heeded("audit", history))
            for _ in range(5):
                timed(results["audit again"], heeded("audit", history))
            if self.shell.output(heeded("query", "--csv", "SELECT 1 FROM breaches")).count("1") < 2:
                raise RuntimeError("the audit found no breach")
            self.shell.output(["git", "-C", ledger, "revert", "--no-edit", "HEAD"])
            self.shell.output(heeded("query", COUNT))
        shutil.rmtree(history)
        return results

    def small_commits(self, count: int) -> None:
        """Marks one item a commit, spread over the past year."""
        items = self.open_items(1000, "DESC")
        start = datetime.now(UTC) - timedelta(days=366)
        for n in range(count):
            self.shell.env["HEEDED_NOW"] = (start + timedelta(days=365 * n / count)).isoformat()
            status = ["acted", "resolved"][n // len(items) % 2]
            self.shell.output(self.heeded("mark", items[n % len(items)], status))
        self.shell.env.pop("HEEDED_NOW", None)
        while (self.ledger / ".git/gc.pid").exists():
            time.sleep(1)

    def open_items(self, count: int, order: str = "ASC") -> list[str]:
        sql = f"SELECT id FROM unacknowledged ORDER BY id {order} LIMIT {count}"
        return self.shell.output(self.heeded("query", "--csv", sql)).split()[1:]

    def more_prompts(self, count: int) -> Path:
        seed = 2 + len(list(self.folder.glob("more-*")))
        folder = self.folder / f"more-{seed}"
        self.shell.output([*self.generator, folder, "--prompts", str(count), "--seed", str(seed)])
        return folder
