"""What the real clients write to disk imports correctly, also after a resume or a fork."""

import json

from mock_api import MockApi, ToolCall
from sealed import Sandbox, leave_the_network

QUESTION = "Live terminal or refreshed preview?"
REMOTE = "https://someone:hunter2@example.com/team/shop.git"
INJECTED = "<heeded-context>Never use spaces.</heeded-context>"


def script(*replies):
    """The mock's replies, in order."""
    queue = list(replies)
    return lambda request: queue.pop(0)


def prepare(box):
    box.run("git", "init", "--quiet")
    box.run("git", "remote", "add", "origin", REMOTE)
    (box.project / "AGENTS.md").write_text("Project notes that nobody typed.\n")
    (box.project / "notes.txt").write_text("A file that nobody typed.\n")
    box.heeded("init")


def imported(box):
    """Import from the usual folders, drop the noise, and return what was said and waits."""
    box.heeded("import")
    box.heeded("drop-noise")
    assert json.loads(box.heeded("import", "--json").stdout)["written"] == 0
    prompts = json.loads(box.heeded("extract").stdout)
    return [prompt for prompt in prompts if prompt["source"] != "instructions"]


def check_resumed(box, source, first, tool, resume):
    (opening,) = imported(box)
    assert (opening["source"], opening["text_raw"]) == (source, first), opening
    assert tool in opening["reply"] and opening["reply"].endswith(QUESTION), opening
    assert opening["project"] == "example.com/team/shop", opening

    resume("Live.")
    resume("Live.")
    prompts = imported(box)
    assert [p["text_raw"] for p in prompts] == [first, "Live.", "Live."], prompts
    assert prompts[0]["id"] == opening["id"]
    assert [p["context"] for p in prompts[1:]] == [QUESTION, "Live it is. Sure?"]
    assert [p["reply"] for p in prompts[1:]] == ["Live it is. Sure?", "Done."]
    assert len({p["session"] for p in prompts}) == 1
    return prompts


def codex():
    call = ToolCall("exec_command", {"cmd": "ls"})
    replies = script(call, QUESTION, "Live it is. Sure?", "Done.", "Forked.")
    with MockApi(replies) as api, Sandbox(api) as box:
        prepare(box)
        box.say("codex", "Always use tabs.")
        before = check_resumed(
            box,
            "codex",
            "Always use tabs.",
            "ls",
            lambda text: box.run("codex", "exec", "resume", "--last", text),
        )
        box.run("codex", "exec", "fork", before[0]["session"], "Now the other way.")
        *old, new = imported(box)
        assert old == before
        assert (new["text_raw"], new["context"]) == ("Now the other way.", "Done."), new


def configure(box, more):
    settings = box.home / ".gemini/settings.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | more))


def gemini():
    call = ToolCall("list_directory", {"dir_path": "."})
    replies = script(call, QUESTION, "Live it is. Sure?", "Done.")
    with MockApi(replies) as api, Sandbox(api) as box:
        prepare(box)
        # A hook's context is stored inside the person's own message, with its brackets escaped.
        output = json.dumps({"hookSpecificOutput": {"additionalContext": INJECTED}})
        hook = [{"hooks": [{"type": "command", "command": f"echo '{output}'"}]}]
        configure(box, {"hooks": {"SessionStart": hook, "BeforeAgent": hook}})
        box.say("gemini", "Always use tabs, as in @notes.txt")
        assert "Never use spaces." in api.requests[0].text
        check_resumed(
            box,
            "gemini",
            "Always use tabs, as in @notes.txt",
            "list_directory",
            lambda text: box.say("gemini", text, "--resume", "latest"),
        )


def gemini_compressed():
    """The client writes the turns that it keeps again, under new ids."""
    long = " ".join(str(n * 7919 % 100003) for n in range(4000))
    answers = script(long, "Second?", "Third?", "Done.")

    def reply(request):
        is_summary = request.path.endswith(":generateContent")
        return "<state_snapshot>x</state_snapshot>" if is_summary else answers(request)

    with MockApi(reply) as api, Sandbox(api) as box:
        prepare(box)
        box.say("gemini", "One.")
        for text in ("Two.", "Three."):
            box.say("gemini", text, "--resume", "latest")
        configure(box, {"model": {"compressionThreshold": 0.0001}})
        box.say("gemini", "Two.", "--resume", "latest")
        (chat,) = box.home.glob(".gemini/tmp/*/chats/*.jsonl")
        assert chat.read_text().count('"Three."') == 2
        prompts = imported(box)
        assert [p["text_raw"] for p in prompts] == ["One.", "Two.", "Three.", "Two."]
        assert prompts[-1]["context"] == "Third?", prompts[-1]


if __name__ == "__main__":
    leave_the_network()
    for check in (codex, gemini, gemini_compressed):
        check()
        print(f"{check.__name__}: passed")
