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


def a_written_rule_is_told_once_and_still_guarded(session):
    box, words = session.box, "Leave the creating of files to the generator."
    (box.project / "CLAUDE.md").write_text(f"# Files\n\n- {words}\n")
    box.heeded("import", box.project / "CLAUDE.md")
    [prompt] = query(box, "SELECT id FROM prompts WHERE source = 'instructions'")
    item = {"kind": "parameter", "body": "Don't touch files into being.", "weight": "hard"}
    item["broken_by"] = [{"command": "touch", "example": "touch a"}]
    judged = box.root / "judged.json"
    judged.write_text(json.dumps([{"prompt_id": prompt["id"], "items": [item]}]))
    box.heeded("load", judged)
    [rule] = query(box, "SELECT id FROM live_parameters WHERE written_in IS NOT NULL")
    box.heeded("guard", rule["id"], "deny")

    before = len(session.api.requests)
    assert session.made("touch made") == [], "a written rule"
    sent = ["\n".join(it.strings) for it in session.api.requests[before:] if it.offers_tools]
    assert words in sent[0] and WORDS in sent[0], "the file, and the briefing of the spoken rule"
    assert item["body"] not in sent[0], "the written rule was briefed again"
    assert "It is written in CLAUDE.md" in sent[-1] and item["body"] in sent[-1]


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
        if client == "claude":
            a_written_rule_is_told_once_and_still_guarded(session)
        trouble_lets_the_call_run(session)
        print(f"{client}: passed, in {len(api.requests)} requests", flush=True)


if __name__ == "__main__":
    leave_the_network()
    for name in sys.argv[1:] or ONE_TURN:
        check(name)
