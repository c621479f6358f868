"""Exported skills pass the reference validator, and real agents load them and can be put on trial.

Folders of skills named on the command line are imported and validated too.
"""

import json
import sys
from pathlib import Path

from mock_api import MockApi, ToolCall
from sealed import TOOLS, Sandbox, leave_the_network

BODY = "Bind port 0 and read the port back."
AWKWARD = {
    "ports": f"---\nname: ports\ndescription: Free ports\n---\n{BODY}\n",
    "bare": "No frontmatter.\r\n",
    "rules": '---\nName: A_B\ndescription: Use when: x --- "y"\nlist: []\n---\n---\n',
    "long": f"---\ndescription: {'é ' * 900}\ncompatibility: {'x' * 600}\n---\nBody\n",
    "types": '---\ndescription: "a\\n\\tb \\U0001F600 \\0"\n'
    'metadata: {"": 1, no: {a: []}}\n---\nBody\n',
}


def prepare(box):
    box.run("git", "init", "--quiet")
    box.heeded("init")
    for name, text in AWKWARD.items():
        (box.root / "skills" / name).mkdir(parents=True)
        (box.root / "skills" / name / "SKILL.md").write_bytes(text.encode())
    box.heeded("skill", "import", box.root / "skills")
    box.heeded("skill", "export")


def uses(box):
    box.heeded("import")
    sql = "SELECT uses FROM skills WHERE name = 'ports'"
    return json.loads(box.heeded("query", "--json", sql).stdout)[0]["uses"]


def validator(folders):
    with MockApi() as api, Sandbox(api) as box:
        prepare(box)
        box.heeded("demo", box.root / "demo")
        box.heeded("--ledger", box.root / "demo", "skill", "export")
        for folder in folders:
            box.heeded("skill", "import", folder)
        box.heeded("skill", "export")
        exported = sorted(box.project.glob(".agents/skills/*/SKILL.md"))
        assert len(exported) > len(AWKWARD)
        for file in exported:
            box.run(TOOLS / "skills-ref/bin/agentskills", "validate", file.parent)
        print(f"skills-ref: {len(exported)} exported skills are valid")


def loads(client, call, *flags):
    replies = [call, "Done."]
    with MockApi(lambda request: replies.pop(0)) as api, Sandbox(api) as box:
        prepare(box)
        box.say(client, "Mend the test.", *flags)
        # Codex lists skills by their files, the others by their descriptions.
        listed = "ports/SKILL.md" if client == "codex" else "Free ports"
        assert listed in api.requests[0].text and BODY not in api.requests[0].text
        assert BODY in api.requests[-1].text, api.requests[-1].text[-2000:]
        assert uses(box) == 1
        print(f"{client}: loaded an exported skill, and import counted it")
        if client == "claude":
            replies.append("Done.")
            box.say(client, "/ports")
            assert uses(box) == 2


def known_error():
    """Three conversations meet an error, and in the fourth it brings the skill made from it."""
    wrong = ToolCall("Bash", {"command": "git status --everything"})
    lesson = "git status has no --everything; use --ignored."
    replies = []
    with MockApi(lambda request: replies.pop(0)) as api, Sandbox(api) as box:

        def stumble(times):
            replies.extend([wrong] * times + ["Done."])
            api.requests.clear()
            box.say("claude", "What changed?", "--allowedTools", "Bash")
            return [request.text.count(lesson) for request in api.requests]

        box.run("git", "init", "--quiet")
        box.heeded("init")
        for _ in range(3):
            stumble(1)
        [found] = json.loads(box.heeded("candidate", "find", "--json").stdout)["added"]
        skill = {"action": "create", "name": "status", "description": "Its flags", "body": lesson}
        skill |= {"triggers": ["a b", "c d", "e f"], "candidate_files": [found]}
        (box.root / "reply").write_text(json.dumps([skill]))
        box.heeded("librarian", "--yes", f"--model-command=cat {box.root / 'reply'}")
        box.heeded("install", "claude")
        assert stumble(1) == [0, 0], "a held skill reached the agent"
        box.heeded("skill", "accept", "status")
        assert (seen := stumble(2)) == [0, 1, 1], seen
        print("claude: a known error brought its skill into the conversation, once")


def trial():
    def reply(request):
        return "port 0" if BODY in request.text else "port 4000"

    with MockApi(reply) as api, Sandbox(api) as box:
        prepare(box)
        agent = "claude -p --output-format json | tee answer"
        flags = ["--agent", agent, "--verify", "grep -q 'port 0' answer"]
        flags += ["--task", "Pick a port.", "--trials", "2", "--json"]
        report = json.loads(box.heeded("skill", "ab", "ports", *flags).stdout)
        assert report["wins"] == 2 and report["cost_saved_usd"] is not None, report
        offered = ["Free ports" in request.text for request in api.requests]
        assert offered == [True, False, False, True], offered
        left_out = json.loads(box.heeded("import", "--json").stdout)["left_out"]
        assert left_out == {"a trial of a skill": 4}, left_out
        print("claude: two trials, with their cost, and none of their prompts imported")


if __name__ == "__main__":
    leave_the_network()
    validator([Path(folder).resolve() for folder in sys.argv[1:]])
    loads("claude", ToolCall("Skill", {"skill": "ports"}), "--allowedTools", "Skill")
    read = ToolCall("exec_command", {"cmd": "cat .agents/skills/ports/SKILL.md"})
    loads("codex", read)
    activate = ToolCall("activate_skill", {"name": "ports"})
    loads("gemini", activate, "--allowed-tools", "activate_skill")
    known_error()
    trial()
