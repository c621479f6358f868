"""A guard stops a real client's tool call, and no trouble of heeded's does.

    python3 tests/clients/guarded.py [claude] [codex] [gemini] [copilot] [opencode] [opencode2] [pi]

With none named it runs the first three. The model is the mock.
"""

import json
import shutil
import sys

from in_the_loop import query, trust_codex_hooks
from mock_api import MockApi, ToolCall
from sealed import HEEDED, ONE_TURN, Sandbox, leave_the_network

WORDS = "Never make a folder by hand, the generator does that."
PATTERN = {"command": "mkdir", "example": "mkdir made"}

# Each client's shell, its argument, and the flags that let it run unasked.
SHELLS = {
    "claude": ("Bash", "command", ["--allowedTools", "Bash"]),
    "codex": ("exec_command", "cmd", ["--sandbox", "danger-full-access"]),
    "gemini": ("run_shell_command", "command", ["--yolo"]),
    "copilot": ("bash", "command", []),
    "opencode": ("bash", "command", []),
    "opencode2": ("shell", "command", []),
    "pi": ("bash", "command", []),
}


class Session:
    """One client, with heeded installed from a copy that can be taken away."""

    def __init__(self, box, api, client):
        self.box, self.api, self.client = box, api, client
        self.program = box.root / "bin/heeded"
        self.program.parent.mkdir()
        shutil.copy(HEEDED, self.program)
        box.run(self.program, "install", client.rstrip("2"))
        if client == "codex":
            trust_codex_hooks(box)
        box.heeded("remember", WORDS)
        self.rule = query(box, "SELECT id FROM live_parameters")[0]["id"]
        self.guard("--broken-by", json.dumps([PATTERN]))
        self.ledger = box.home / ".local/share/heeded"

    def made(self, *lines):
        """Has the model run each line in one turn, and returns the folders that they made."""
        tool, argument, flags = SHELLS[self.client]
        about = {"description": "make it"} if self.client in ("copilot", "opencode") else {}
        calls = (ToolCall(tool, {argument: line} | about) for line in lines)
        self.api.reply = lambda request: next(calls, "Done.") if request.offers_tools else "Hi"
        self.box.say(self.client, "Get on with it.", *flags)
        folders = sorted(self.box.project.glob("made*"))
        for folder in folders:
            folder.rmdir()
        return [folder.name for folder in folders]

    def was_told(self):
        """Whether a stop reached the model, with the person's words."""
        last = [request for request in self.api.requests if request.offers_tools][-1]
        return any("This call was not run" in text and WORDS in text for text in last.strings)

    def guard(self, *args):
        self.box.heeded("guard", self.rule, *args)


def levels(session):
    assert session.made("mkdir made") == ["made"] and not session.was_told(), "watch"
    session.guard("remind")
    assert session.made("mkdir made1", "mkdir made2") == ["made2"] and session.was_told(), "remind"
    session.guard("ask")
    assert session.made("mkdir made") == [], "ask, with nobody to ask"
    session.guard("deny")
    assert session.made("mkdir made1", "cd . && mkdir made2") == [] and session.was_told(), "deny"


def a_check_that_ran_lifts_the_guard(session):
    session.guard("--broken-by", json.dumps([PATTERN | {"unless_after": ["uname"]}]))
    session.guard("deny")
    assert session.made("mkdir made1", "uname", "mkdir made2") == ["made2"], "unless_after"
    session.guard("--broken-by", json.dumps([PATTERN]))
    session.guard("deny")


def trouble_lets_the_call_run(session):
    head, away = session.ledger / ".git/HEAD", session.box.root / "away"
    whole = head.read_bytes()
    head.write_bytes(b"garbage")
    assert session.made("mkdir made") == ["made"], "a broken ledger"
    head.write_bytes(whole)
    session.ledger.rename(away)
    assert session.made("mkdir made") == ["made"], "no ledger"
    away.rename(session.ledger)
    session.program.unlink()
    assert session.made("mkdir made") == ["made"], "no program"


def check(client):
    with MockApi() as api, Sandbox(api) as box:
        session = Session(box, api, client)
        levels(session)
        if not client.startswith("opencode"):
            a_check_that_ran_lifts_the_guard(session)
        trouble_lets_the_call_run(session)
        print(f"{client}: passed, in {len(api.requests)} requests", flush=True)


if __name__ == "__main__":
    leave_the_network()
    for name in sys.argv[1:] or ONE_TURN:
        check(name)
