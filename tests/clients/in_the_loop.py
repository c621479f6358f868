"""A rule said to a real client reaches the ledger by itself, and comes back in later conversations.

    python3 tests/clients/in_the_loop.py [claude|codex|gemini|copilot|opencode|opencode2|pi]...

With none named it runs the first three. The model is the mock,
and the judge's model is a stand-in that prints what this script wrote.
"""

import json
import subprocess
import sys
import time

from mock_api import MockApi, ToolCall
from sealed import MORE, ONE_TURN, Sandbox, leave_the_network

TABS = "Indent with tabs, never spaces."
SPACES = "Indent with four spaces."
RARE = "Quokka migrations need a rollback script."
SETTINGS = [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"]

SQL = {"sql": "SELECT 'from' || '-the-' || 'ledger' AS answer"}
MCP_CALLS = {
    "claude": (ToolCall("mcp__heeded__query", SQL), ["--allowedTools", "mcp__heeded"]),
    "codex": (ToolCall("query", SQL, namespace="mcp__heeded"), []),
    "gemini": (ToolCall("mcp_heeded_query", SQL), ["--yolo"]),
    "copilot": (ToolCall("heeded-query", SQL), []),
}
TASK = "Count the files."
DELEGATION = {"description": "count", "prompt": TASK}
SUBAGENTS = {
    "claude": ToolCall("Agent", DELEGATION | {"subagent_type": "general-purpose"}),
    "codex": ToolCall(
        "spawn_agent",
        {"task_name": "count", "message": TASK, "fork_turns": "none"},
        namespace="collaboration",
    ),
    "copilot": ToolCall("task", DELEGATION | {"agent_type": "general-purpose", "name": "count"}),
    "opencode": ToolCall("task", DELEGATION | {"subagent_type": "general"}),
}


def query(box, sql):
    return json.loads(box.heeded("query", "--json", sql).stdout)


def captured(box, words):
    """The prompt that is exactly `words`, once a hook has brought it in."""
    for _ in range(100):
        for prompt in query(box, "SELECT id, text_raw, reply FROM prompts"):
            if prompt["text_raw"].strip() == words and prompt["reply"]:
                return prompt
        time.sleep(0.2)
    raise AssertionError(f"not captured: {words}\n{box.heeded('status').stdout}")


def state(box, client, words, *bodies):
    """Says `words`, has `heeded judge` find these rules in them, and returns the first one's id."""
    # Times are whole seconds, and this prompt has to be the newest.
    time.sleep(1)
    box.say(client, words)
    prompt = captured(box, words)
    rule = {"kind": "parameter", "weight": "hard", "quote": words}
    judged = [{"prompt_id": prompt["id"], "items": [rule | {"body": body} for body in bodies]}]
    answer = box.root / "answer.json"
    answer.write_text(json.dumps(judged))
    newest = ["--newest-first", "--limit=1", "--quiet-for=0"]
    box.heeded("judge", "--yes", *newest, f"--model-command=cat {answer}")
    return query(box, f"SELECT id FROM items WHERE body = '{bodies[0]}'")[0]["id"]


def trust_codex_hooks(box):
    """What `/hooks` does in Codex: list the hooks, and record the hash of each."""
    client = {"clientInfo": {"name": "test", "version": "0"}}
    messages = [
        {"id": 0, "method": "initialize", "params": client},
        {"method": "initialized"},
        {"id": 1, "method": "hooks/list", "params": {"cwds": [str(box.project)]}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["codex", "app-server"], env=box.env, text=True, **pipes) as server:
        server.stdin.writelines(json.dumps(message) + "\n" for message in messages)
        server.stdin.flush()
        reply = next(m for m in map(json.loads, server.stdout) if m.get("id") == 1)
    with (box.home / ".codex/config.toml").open("a") as config:
        for hook in reply["result"]["data"][0]["hooks"]:
            config.write(f"\n[hooks.state.{json.dumps(hook['key'])}]\n")
            config.write(f"trusted_hash = {json.dumps(hook['currentHash'])}\n")


def untrusted_hooks_are_reported(box):
    box.say("codex", "Is anyone listening?")
    status = box.heeded("status", "--check", check=False)
    assert status.returncode == 1 and "/hooks" in status.stdout, status.stdout


def a_rule_comes_back_until_it_is_superseded(box, api, client):
    tabs = state(box, client, "From now on, tabs.", TABS)
    spaces = state(box, client, "I changed my mind: four spaces.", SPACES)
    request = api.requests[-1].text
    assert TABS in request and tabs in request
    box.heeded("link", spaces, "supersedes", tabs)

    box.say(client, "Hello again.")
    request = api.requests[-1].text
    assert SPACES in request and TABS not in request and tabs not in request
    assert "heeded/SKILL.md" in request or "Look up what this person" in request

    elsewhere = box.root / "elsewhere"
    elsewhere.mkdir()
    box.say(client, "Another project.", cwd=elsewhere)
    assert SPACES not in api.requests[-1].text


def the_client_calls_the_mcp_server(box, api, client):
    call, flags = MCP_CALLS[client]
    replies = iter([call])
    api.reply = lambda request: next(replies, "Done.")
    box.say(client, "Look it up.", *flags)
    assert "from-the-ledger" in api.requests[-1].text


def a_subagent_is_briefed(box, api, client):
    waits = [ToolCall("wait_agent", {}, namespace="collaboration")] if client == "codex" else []
    replies, its_own = iter([SUBAGENTS[client], *waits]), []

    def reply(request):
        if not request.offers_tools:
            return "A title"
        if "Delegate this." in request.text:
            return next(replies, "Done.")
        its_own.append(request.text)
        return "Three."

    api.reply = reply
    box.say(client, "Delegate this.")
    assert its_own and all(text.count(SPACES) == 1 for text in its_own)


def a_resume_keeps_the_first_prompt(box, api):
    box.say("gemini", "Remember the heron.")
    box.say("gemini", "Which bird?", "--resume", "latest")
    assert "Remember the heron." in api.requests[-1].text and SPACES in api.requests[-1].text


def rules_return_after_compaction(box, api, client):
    """The mock's summary forgets everything, so a rule that is there afterwards was sent again."""
    summary = "<state_snapshot>All forgotten.</state_snapshot>"
    api.reply = lambda request: summary
    if client == "claude":
        turns = [{"role": "user", "content": words} for words in ("Talk.", "/compact", "More.")]
        lines = "".join(json.dumps({"type": "user", "message": turn}) + "\n" for turn in turns)
        streams = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"]
        done = box.run("claude", "-p", *streams, stdin=lines)
        assert "compact_boundary" in done.stdout and SPACES in api.requests[-1].text
    elif client == "codex":
        replies = iter([ToolCall("todo", {}, namespace="mcp__heeded")])
        api.reply = lambda request: next(replies, summary)
        done = box.say(client, "Talk.", "-c", "model_auto_compact_token_limit=100")
        after = done.stderr.partition("context compacted")[2]
        assert "hook: SessionStart" in after and SPACES in api.requests[-1].text, done.stderr
    else:
        gemini_compacts(box, api, summary)
    api.reply = lambda request: "Done."


def gemini_compacts(box, api, summary):
    """A headless Gemini CLI takes one prompt, so the script sends the next one's event itself."""
    padding = " ".join(f"{n * 7919:x}" for n in range(2000))
    api.reply = lambda request: summary if "<state_snapshot>" in request.text else padding
    box.say("gemini", "Talk.")
    path = box.home / ".gemini/settings.json"
    settings = path.read_text()
    path.write_text(json.dumps(json.loads(settings) | {"model": {"compressionThreshold": 1e-4}}))
    box.say("gemini", "More.", "--resume", "latest")
    path.write_text(settings)

    [transcript] = [p for p in box.home.rglob("session-*.jsonl") if summary in p.read_text()]
    event = {
        "hook_event_name": "BeforeAgent",
        "session_id": json.loads(transcript.read_text().splitlines()[0])["sessionId"],
        "transcript_path": str(transcript),
        "cwd": str(box.project),
    }
    told = [box.heeded("hook", "gemini", stdin=json.dumps(event)).stdout for _ in range(2)]
    assert SPACES in told[0] and not told[1], told


def a_rule_past_the_budget_comes_when_its_words_do(box, api, client):
    state(box, client, "Migrations worry me.", RARE)
    many = [f"Module m{n} keeps its own changelog." for n in range(1200)]
    state(box, client, "Here is the style guide.", *many)

    box.say(client, "Good morning.")
    request = api.requests[-1].text
    assert RARE not in request and "Left out: 1," in request and "/heeded-context" in request
    box.say(client, "Write the quokka migration.")
    assert RARE in api.requests[-1].text


def an_orchestrators_prompts_are_dropped(box, client):
    box.say(client, "Always obey the planner.", env={"HEEDED_ORIGIN": "agent"})
    prompt = captured(box, "Always obey the planner.")
    box.heeded("capture")
    items = query(box, f"SELECT status FROM items WHERE prompt_id = '{prompt['id']}'")
    assert items == [{"status": "dropped"}], items


def import_finds_nothing_twice_and_nothing_injected(box):
    box.heeded("import")
    said = [prompt["text_raw"] for prompt in json.loads(box.heeded("extract").stdout)]
    assert said.count("Hello again.") == 1, said
    everything = [prompt["text_raw"] for prompt in query(box, "SELECT text_raw FROM prompts")]
    assert not [text for text in everything if "heeded-context" in text or SPACES in text]


def settings(box):
    return [path.exists() and path.read_bytes() for path in map(box.home.joinpath, SETTINGS)]


def check(client):
    with MockApi() as api, Sandbox(api) as box:
        before = settings(box)
        agent = client.rstrip("2")
        box.heeded("install", agent)
        if agent == "opencode":
            # No event marks a conversation's end, so a capture would wait for its five minutes.
            (box.home / ".config/heeded").mkdir(exist_ok=True)
            (box.home / ".config/heeded/config.toml").write_text("[capture]\nevery = 0\n")
        if client == "codex":
            untrusted_hooks_are_reported(box)
            trust_codex_hooks(box)
        a_rule_comes_back_until_it_is_superseded(box, api, client)
        if client in MCP_CALLS:
            the_client_calls_the_mcp_server(box, api, client)
        if client in SUBAGENTS:
            a_subagent_is_briefed(box, api, client)
        if client not in MORE:
            rules_return_after_compaction(box, api, client)
        if client == "gemini":
            a_resume_keeps_the_first_prompt(box, api)
        a_rule_past_the_budget_comes_when_its_words_do(box, api, client)
        if agent != "opencode":
            an_orchestrators_prompts_are_dropped(box, client)
        import_finds_nothing_twice_and_nothing_injected(box)
        box.heeded("status", "--check")

        box.heeded("uninstall", agent)
        assert settings(box) == before
        box.say(client, "Write the quokka migration again.")
        assert "heeded-context" not in api.requests[-1].text
        print(f"{client}: passed, in {len(api.requests)} requests")


if __name__ == "__main__":
    leave_the_network()
    for name in sys.argv[1:] or ONE_TURN:
        check(name)
