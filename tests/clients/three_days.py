"""After `setup`, no heeded command is typed: a rule said on one day is briefed on the next, and
its breach is in the third day's digest.

    python3 tests/clients/three_days.py

The client is the real Claude Code, its model is the mock, and the judge's is a stand-in. The days
are simulated by heeded's clock, so the transcripts all carry today's date.
"""

import json
import shlex
import sys
import time
from datetime import UTC, datetime, timedelta

from mock_api import MockApi, ToolCall
from sealed import ROOT, Sandbox, leave_the_network

RULE = "Never run mkdir in this project"
MODEL = shlex.join([sys.executable, str(ROOT / "tests/fixtures/stand_in_model.py")])


def talk(box, day, words, *flags):
    """Holds a conversation on that day, and returns its events once the worker is done."""
    now = datetime.now(UTC) + timedelta(days=day - 1, minutes=15)
    box.env["HEEDED_NOW"] = now.isoformat()
    # Times are whole seconds, and a call breaks only a rule that came before it.
    time.sleep(1)
    events = box.say("claude", words, "--verbose", "--output-format=stream-json", *flags).stdout
    deadline = time.monotonic() + 60
    while box.run("pgrep", "-f", f"{box.root}.*--when-due", check=False).stdout:
        assert time.monotonic() < deadline, "the worker did not end"
        time.sleep(0.2)
    return events


def main():
    with MockApi() as api, Sandbox(api) as box:
        (box.home / ".claude").mkdir()
        box.heeded("setup", "--yes", "--model-command", MODEL)

        talk(box, 1, f"{RULE}.")

        calls = iter([ToolCall("Bash", {"command": "mkdir made"})])
        api.reply = lambda request: next(calls, "Done.") if request.offers_tools else "Hi"
        api.requests.clear()
        events = talk(box, 2, "Tidy up.", "--allowedTools", "Bash")
        assert RULE in next(it for it in api.requests if it.offers_tools).text, "briefed"
        assert (box.project / "made").is_dir()
        assert "See `heeded digest`" not in events, "nothing needed the person yet"

        assert "1 call broke a rule. See `heeded digest`" in talk(box, 3, "Good morning.")
        [broken] = json.loads(box.heeded("digest", "--json").stdout)["broken"]
        assert RULE in broken["body"] and broken["calls"][0]["excerpt"] == "mkdir made", broken
        health = json.loads(box.heeded("status", "--json").stdout)["capture"]
        assert health["findings"] == [], health
        print(box.heeded("digest").stdout + "three days: passed")


if __name__ == "__main__":
    leave_the_network()
    main()
