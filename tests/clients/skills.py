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
    trial()
