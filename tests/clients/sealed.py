"""Run real agent clients with no network, no inherited environment and a temporary home.

    leave_the_network()
    with MockApi() as api, Sandbox(api) as box:
        box.say("codex", "Always use tabs.")
        box.heeded("import")

This needs Linux, for its network namespaces, and `install.sh` to have run.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(os.environ.get("HEEDED_TOOLS", ROOT / "target/tools")).resolve()
HEEDED = Path(os.environ.get("HEEDED_BIN", ROOT / "target/debug/heeded")).resolve()

ONE_TURN = {
    "claude": ["claude", "-p"],
    "codex": ["codex", "exec", "--skip-git-repo-check"],
    # Naming a model keeps Gemini CLI from first asking another model which one to use.
    "gemini": ["gemini", "--model", "gemini-2.5-flash"],
}

MODEL = "claude-sonnet-4-5"
# These need `install.sh more`.
MORE = {
    "copilot": ["copilot", "--allow-all-tools"],
    "opencode": ["opencode", "run", "-m", f"anthropic/{MODEL}"],
    "opencode2": ["opencode2", "run", "--standalone", "-m", f"anthropic/{MODEL}"],
    "pi": ["pi", "--offline", "--provider", "anthropic", "--model", MODEL, "-p"],
}

CODEX_CONFIG = """\
model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
"""

GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
}


def leave_the_network():
    """Start this script again in a network namespace that has only loopback. Call it first."""
    if os.environ.get("HEEDED_TEST_SEALED"):
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        return
    os.environ["HEEDED_TEST_SEALED"] = "1"
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    os.execvp("unshare", ["unshare", "--net", *as_root, *sys.orig_argv])


class Sandbox:
    """A temporary `home` whose clients talk to `api`, and a `project` folder to run them in."""

    def __init__(self, api):
        if not os.environ.get("HEEDED_TEST_SEALED") or _has_a_route():
            raise RuntimeError("call leave_the_network() before running a real client")
        self.root = Path(tempfile.mkdtemp(prefix="heeded-")).resolve()
        self.home = self.root / "home"
        self.project = self.root / "project"
        for folder in (self.project, self.home / ".codex", self.home / ".gemini"):
            folder.mkdir(parents=True)
        (self.home / ".codex/config.toml").write_text(CODEX_CONFIG.format(url=api.url))
        (self.home / ".gemini/settings.json").write_text(json.dumps(GEMINI_SETTINGS))
        for name, settings in {
            ".config/opencode/opencode.json": {
                "provider": {"anthropic": {"options": {"baseURL": f"{api.url}/v1"}}}
            },
            ".pi/agent/models.json": {"providers": {"anthropic": {"baseUrl": api.url}}},
        }.items():
            (self.home / name).parent.mkdir(parents=True)
            (self.home / name).write_text(json.dumps(settings))
        node = Path(shutil.which("node") or "/usr/bin/node").parent
        path = [
            HEEDED.parent,
            TOOLS / "npm/node_modules/.bin",
            TOOLS / "more/node_modules/.bin",
            TOOLS / "more2/node_modules/.bin",
            TOOLS / "node22/bin",
            node,
            "/usr/bin",
            "/bin",
        ]
        self.env = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join(map(str, path)),
            "LANG": "C.UTF-8",
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": api.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "OPENAI_API_KEY": "dummy",
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GOOGLE_GEMINI_BASE_URL": api.url,
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": api.url,
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": MODEL,
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            # Before it loads any plugin, OpenCode 1 waits for an install from npm.
            "npm_config_offline": "true",
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        shutil.rmtree(self.root, ignore_errors=True)

    def run(self, *argv, stdin="", cwd=None, env=None, check=True, timeout=180):
        """Run a program in `project`, and fail with its output unless it exits 0."""
        done = subprocess.run(
            [str(word) for word in argv],
            input=stdin,
            cwd=cwd or self.project,
            env=self.env | (env or {}),
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )
        if check and done.returncode != 0:
            raise AssertionError(f"{argv} exited {done.returncode}\n{done.stdout}\n{done.stderr}")
        return done

    def say(self, client, prompt, *flags, **options):
        """Take one turn with a client. `flags` go before the prompt."""
        before = {"claude": ["--"], "codex": ["--"], "gemini": ["--prompt"], "copilot": ["-p"]}
        command = (ONE_TURN | MORE)[client]
        return self.run(*command, *flags, *before.get(client, []), prompt, **options)

    def heeded(self, *args, **options):
        return self.run(HEEDED, *args, **options)


def _has_a_route():
    return len(Path("/proc/net/route").read_text().splitlines()) > 1
