"""What needs a terminal: the question before a model is called, and the keys of `heeded triage`.

cargo build && python3 tests/clients/terminal.py
"""

import json
import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from sealed import HEEDED

# The words, and what the stand-in model makes of them.
SAID = {
    "Use tabs.": ("Use tabs.", "indent=tabs"),
    "Tabs, I said.": ("Use tabs, I said.", "indent=tabs"),
    "Maybe two spaces.": ("Use two spaces.", "indent=two"),
    "Use four spaces.": ("Use four spaces.", "indent=four"),
    "Use fish.": ("Use fish.", "shell=fish"),
    "Use bash.": ("Use bash.", "shell=bash"),
    "Skip slow tests.": ("Never run slow tests.", "slow_tests=skip"),
    "I'd prefer short names.": ("Use short names.", "names=short"),
}


def stand_in():
    entries = []
    for prompt in json.load(sys.stdin)["input"]:
        body, setting = SAID[prompt["text_raw"]]
        item = {"kind": "parameter", "weight": "hard", "body": body, "resolved_to": setting}
        entries.append({"prompt_id": prompt["id"], "items": [item | {"quote": prompt["text_raw"]}]})
    print(json.dumps(entries))


class Person:
    def __init__(self, home):
        self.env = {"HOME": home, "PATH": os.defpath, "COLUMNS": "100", "TERM": "xterm"}

    def json(self, *args):
        argv = [HEEDED, "--json", *args]
        return json.loads(
            subprocess.run(argv, env=self.env, capture_output=True, check=True).stdout
        )

    def column(self, sql):
        return [next(iter(row.values())) for row in self.json("query", sql)]

    def types(self, args, *steps):
        """Each step is what to wait for, and what to type then. Returns the exit code."""
        pid, terminal = pty.fork()
        if pid == 0:
            os.execve(HEEDED, [HEEDED, *args], self.env)
        for expected, keys in steps:
            screen = b""
            while expected.encode() not in screen:
                assert select.select([terminal], [], [], 60)[0], f"no {expected!r} in {screen}"
                screen += os.read(terminal, 65536)
            # Until the terminal is raw, it would turn Ctrl-C into a signal.
            while keys == "\x03" and termios.tcgetattr(terminal)[3] & termios.ISIG:
                time.sleep(0.01)
            os.write(terminal, keys.encode())
        try:
            while os.read(terminal, 65536):
                pass
        except OSError:
            pass  # Linux reports the end of a terminal's output as an error.
        os.close(terminal)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def check(home):
    person, history = Person(home), Path(home, "history.jsonl")
    records = (
        {
            "type": "user",
            "uuid": f"said-{n}",
            "sessionId": "a",
            "cwd": "/code/shop",
            "timestamp": f"2025-01-0{n + 1}T09:00:00Z",
            "message": {"role": "user", "content": words},
        }
        for n, words in enumerate(SAID)
    )
    history.write_text("".join(json.dumps(record) + "\n" for record in records))
    person.json("import", history)

    judge = ["judge", "--model-command", f"'{sys.executable}' '{Path(__file__).resolve()}' model"]
    assert person.types(judge, ("Send them? [y/N]", "\n")) == 1
    assert person.column("SELECT id FROM items") == []
    assert person.types(judge, ("Send them? [y/N]", "y\n")) == 0

    head = person.json("status")["commit"]
    assert person.types(["triage"], ("ctrl-c", "s"), ("ctrl-c", "\x03")) == 1
    assert person.json("status")["commit"] == head

    # The shells: a conflict, taken back, then both stand. Four spaces supersede two, then tabs,
    # which leaves nothing to ask about two spaces. Short names are a preference. One is reworded.
    keys = [("ctrl-c", key) for key in "cubsswe"] + [("new wording", "Skip the slow tests.\n")]
    assert person.types(["triage"], *keys) == 0
    assert person.column("SELECT body || ' ' || weight FROM live_parameters ORDER BY at") == [
        "Use four spaces. hard",
        "Use fish. hard",
        "Use bash. hard",
        "Skip the slow tests. hard",
        "Use short names. preference",
    ]
    assert person.column("SELECT item_id FROM conflicts") == []
    assert person.json("triage") == {"pairs": [], "flagged": []}
    assert person.json("query", "--at", "HEAD~1", "SELECT id FROM changes") == [], "one commit"
    print("the question and the walk work at a terminal")


if __name__ == "__main__":
    if sys.argv[1:] == ["model"]:
        stand_in()
    else:
        with tempfile.TemporaryDirectory() as temporary:
            check(temporary)
