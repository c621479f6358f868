"""Times whole commands in a sealed home, and notes their peak memory."""

import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path]


@dataclass
class Timings:
    """Repeated runs of one piece of work."""

    seconds: list[float] = field(default_factory=list)
    peak_mb: float = 0.0

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


class Shell:
    """Runs commands with a home of their own, so that nothing of the user's is read."""

    def __init__(self, home: Path) -> None:
        home.mkdir(parents=True, exist_ok=True)
        identity = "[user]\n\tname = bench\n\temail = bench@example.com\n"
        (home / ".gitconfig").write_text(identity)
        self.home = home
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}

    def output(self, command: Command) -> str:
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"{command} failed: {done.stderr}")
        return done.stdout

    def time(
        self,
        into: Timings,
        *commands: Command,
        stdin: Path = Path(os.devnull),
        stdout: Path = Path(os.devnull),
    ) -> None:
        """Adds one run of `commands`, one after the other, to `into`."""
        log = self.home / "stderr"
        with stdin.open() as source, stdout.open("w") as sink, log.open("w") as errors:
            started = time.perf_counter()
            for command in commands:
                child = subprocess.Popen(
                    command, env=self.env, stdin=source, stdout=sink, stderr=errors
                )
                _, status, usage = os.wait4(child.pid, 0)
                child.returncode = os.waitstatus_to_exitcode(status)
                if child.returncode != 0:
                    raise RuntimeError(f"{command} failed: {log.read_text()}")
                into.peak_mb = max(into.peak_mb, usage.ru_maxrss / 1024)
            into.seconds.append(time.perf_counter() - started)
