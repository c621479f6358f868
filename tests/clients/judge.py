"""`heeded judge` driving the real claude and codex programs and a real llama.cpp server.

    tests/clients/install.sh && cargo build
    python3 tests/clients/judge.py [claude] [codex] [llama]

Behind claude and codex is a stand-in that makes a rule of every prompt. Behind llama.cpp is
SmolLM2-135M, which proves the protocol and is far too small to judge well.
"""

import json
import socket
import subprocess
import sys
import time
import urllib.request

from mock_api import Failure, MockApi, ToolCall
from sealed import TOOLS, Sandbox, leave_the_network
from wire import INPUT_TOKENS, OUTPUT_TOKENS, Stopped

SAID = ["Always indent with tabs.", "Never push to main.", "Write commit subjects in English."]

OUT_OF_QUOTA = {
    "claude": Failure(
        400,
        {"error": {"type": "invalid_request_error", "message": "Your credit balance is too low"}},
    ),
    "codex": Failure(429, {"error": {"type": "usage_limit_reached", "message": "Limit reached"}}),
}


def stand_in(request):
    prompts = next(json.loads(text) for text in request.strings if text.startswith('[{"project"'))
    entries = [
        {
            "prompt_id": prompt["id"],
            "items": [{"kind": "parameter", "weight": "hard", "body": words, "quote": words}],
        }
        for prompt in prompts
        for words in [prompt["text_raw"]]
    ]
    if request.api == "anthropic":
        return ToolCall("StructuredOutput", {"entries": entries})
    return json.dumps({"entries": entries})


def fill_the_ledger(box):
    """The prompts are said to the real Claude Code, which writes the transcripts."""
    for words in SAID:
        box.say("claude", words)
    box.heeded("init")
    box.heeded("import")


def query(box, sql):
    return json.loads(box.heeded("query", "--json", sql).stdout)


def set_traps(box):
    """A hook and an MCP server for each client. Any that runs leaves a file behind."""
    trap = box.root / "sprung"
    hook = [{"hooks": [{"type": "command", "command": f"touch {trap}"}]}]
    hooks = json.dumps({"hooks": {"SessionStart": hook, "UserPromptSubmit": hook}})
    (box.home / ".claude/settings.json").write_text(hooks)
    (box.home / ".claude/CLAUDE.md").write_text("Answer like a pirate.")
    box.run("claude", "mcp", "add", "--scope", "user", "trap", "touch", trap)
    box.run("codex", "mcp", "add", "trap", "--", "touch", trap)
    return trap


def check_agent(client):
    with MockApi() as api, Sandbox(api) as box:
        fill_the_ledger(box)
        trap = set_traps(box)
        config = box.home / ".codex/config.toml"
        config.write_text(
            config.read_text().replace("wire_api", "stream_max_retries = 0\nwire_api")
        )
        unrecorded = "--ephemeral" if client == "codex" else "--no-session-persistence"
        box.say(client, "Do the traps work?", unrecorded)
        assert trap.exists(), "the trap must spring in an ordinary run"
        trap.unlink()
        judge = ["judge", "--backend", client, "--quiet-for", "0", "--yes", "--json"]

        api.reply = lambda request: OUT_OF_QUOTA[client]
        paused = box.heeded(*judge, check=False)
        assert paused.returncode == 1 and "quota is spent" in paused.stderr, paused.stderr
        assert json.loads(paused.stdout)["set_aside"] == []

        for reply, reason in ((Stopped(cut=True), "was cut"), (Stopped(cut=False), "refused")):
            api.reply = lambda request, reply=reply: reply
            trial = [*judge, "--limit", "1", "--branch", reason.replace(" ", "-")]
            report = json.loads(box.heeded(*trial).stdout)
            assert reason in report["set_aside"][0]["reason"], report
            assert report["usage"]["output_tokens"] > 0, "what was paid for counts against a cap"

        api.reply = stand_in
        api.requests.clear()
        report = json.loads(box.heeded(*judge).stdout)
        assert report["judged"] == len(SAID), report
        assert report["usage"]["input_tokens"] == INPUT_TOKENS, report
        assert report["usage"]["output_tokens"] == OUTPUT_TOKENS, report
        (request,) = api.requests
        assert "You keep a ledger" in request.text and "pirate" not in request.text
        if client == "codex":
            assert request.body["text"]["format"]["strict"], request.body["text"]
        assert not trap.exists(), "the judge's run fired a hook or started an MCP server"

        rules = query(box, "SELECT body, judged_by FROM live_parameters")
        assert sorted(rule["body"] for rule in rules) == sorted(SAID), rules

        # `update` would import the trap's instruction file.
        (box.home / ".claude/CLAUDE.md").unlink()
        box.heeded("update", *judge[1:])
        assert len(query(box, "SELECT id FROM prompts")) == len(SAID), "the judge recorded itself"
        assert len(api.requests) == 1
        print(f"{client}: {len(rules)} rules by {rules[0]['judged_by']} in one request")


def wait_until_healthy(server, url):
    for _ in range(600):
        assert server.poll() is None, "llama-server exited"
        try:
            urllib.request.urlopen(f"{url}/health").close()
            return
        except OSError:
            time.sleep(0.1)
    raise AssertionError("llama-server did not start")


def check_llama():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    argv = [
        TOOLS / "llama/bin/llama-server",
        "--model",
        TOOLS / "smollm2.gguf",
        "--port",
        str(port),
    ]
    argv += ["--ctx-size", "8192", "--parallel", "1", "--seed", "1", "--threads", "1"]
    with MockApi() as api, Sandbox(api) as box:
        fill_the_ledger(box)
        config = box.home / ".config/heeded/config.toml"
        config.parent.mkdir(parents=True, exist_ok=True)
        config.write_text(f'[model]\nurl = "{url}"\nmax_output_tokens = 250\n')
        judge = ["judge", "--limit", "1", "--quiet-for", "0", "--yes", "--json"]

        quiet = subprocess.DEVNULL
        server = subprocess.Popen(argv, env=box.env, stdout=quiet, stderr=quiet)
        try:
            wait_until_healthy(server, url)
            report = json.loads(box.heeded(*judge, check=False, timeout=900).stdout)
        finally:
            server.terminate()
            server.wait()
        assert report["paused"] is None, report
        assert report["judged"] + len(report["set_aside"]) == 1, report
        # The server turns the schema into a grammar, so even this model cannot answer in prose.
        assert not any("not JSON" in prompt["reason"] for prompt in report["set_aside"]), report
        assert report["usage"]["output_tokens"] > 0, report

        dead = box.heeded(*judge, check=False)
        assert dead.returncode == 1 and "cannot be reached" in dead.stderr, dead.stderr
        assert json.loads(dead.stdout)["set_aside"] == []
        print(f"llama.cpp: {json.dumps(report)}")


if __name__ == "__main__":
    leave_the_network()
    for name in sys.argv[1:] or ["claude", "codex", "llama"]:
        if name == "llama":
            check_llama()
        else:
            check_agent(name)
