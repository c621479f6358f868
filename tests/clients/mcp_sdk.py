"""The official MCP SDK's client calls every tool, starting the server as `install` set it up."""

import asyncio
import json
import subprocess
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from mcp.types import Implementation
from sealed import HEEDED

from mcp import Client, StdioServerParameters

SAID = "Use tabs. Fix the cart. Why is CI slow?"
ITEMS = [
    {"kind": "parameter", "weight": "hard", "body": "Use tabs."},
    {"kind": "directive", "weight": "hard", "body": "Fix the cart."},
    {"kind": "question", "weight": "hard", "body": "Why is CI slow?"},
]
SKILL = "---\nname: pin-toolchain\ndescription: Pin the compiler.\n---\nName one version.\n"


def heeded(home, *args, stdin=""):
    options = {"input": stdin, "env": {"HOME": str(home)}, "text": True, "capture_output": True}
    return json.loads(subprocess.run([HEEDED, "--json", *args], check=True, **options).stdout)


def furnish(home):
    heeded(home, "install", "claude")
    record = {
        "type": "user",
        "uuid": "u",
        "sessionId": "s",
        "cwd": str(home),
        "timestamp": datetime.now(UTC).isoformat(),
        "message": {"role": "user", "content": SAID},
    }
    (home / "s.jsonl").write_text(json.dumps(record) + "\n")
    heeded(home, "import", home / "s.jsonl")
    judged = [{"prompt_id": heeded(home, "extract")[0]["id"], "items": ITEMS}]
    heeded(home, "load", "-", stdin=json.dumps(judged))
    (home / "pin-toolchain").mkdir()
    (home / "pin-toolchain/SKILL.md").write_text(SKILL)
    heeded(home, "skill", "import", home / "pin-toolchain")


async def call_every_tool(home, mode):
    entry = json.loads((home / ".claude.json").read_text())["mcpServers"]["heeded"]
    server = StdioServerParameters(**entry, env={"HOME": str(home)}, cwd=home)
    me = Implementation(name="sdk", version="1")
    called = set()
    async with Client(server, mode=mode, client_info=me) as client:

        async def call(tool, refused=False, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == refused, result
            called.add(tool)
            return result.structured_content

        [rule] = (await call("rules"))["rows"]
        [work] = (await call("todo"))["rows"]
        [question] = (await call("questions"))["rows"]
        assert [row["body"] for row in (rule, work, question)] == [i["body"] for i in ITEMS]
        assert (await call("habits"))["rows"] == []
        assert (await call("search", words="tabs"))["rows"][0]["id"] == rule["id"]
        assert (await call("show", id=rule["id"][:9]))["text_raw"] == SAID

        page = await call("query", sql="SELECT kind FROM items ORDER BY 1", limit=1, offset=1)
        assert page == {"rows": [{"kind": "parameter"}], "next_offset": 2}
        await call("query", refused=True, sql="DROP TABLE items")

        await call("mark", refused=True, id=rule["id"], status="resolved", evidence="Done.")
        await call("mark", id=work["id"], status="acted", evidence="The cart's tests pass.")
        assert heeded(home, "show", work["id"])["marked_by"] == "agent:sdk"

        [skill] = (await call("skill_search", words="compiler"))["rows"]
        assert "Name one version." in (await call("skill_read", name=skill["name"]))["body"]
        await call("skill_read", refused=True, name="../heeded")
        added = await call("propose_candidate", trigger="ports clash", body="Bind port 0.")
        assert "agent:sdk" in (home / ".local/share/heeded" / added["path"]).read_text()

        assert called == {tool.name for tool in (await client.list_tools()).tools}
        print(f"protocol {client.protocol_version}: called all {len(called)} tools")


if __name__ == "__main__":
    for mode in ("auto", "legacy"):
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder).resolve()
            furnish(home)
            asyncio.run(call_every_tool(home, mode))
            subprocess.run(["agentskills", "validate", home / ".claude/skills/heeded"], check=True)
