"""How much faster `heeded judge` is with 12 jobs than with one.

The model is a stand-in on loopback that answers after a fixed delay. Exits 1 below a ratio of 10.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
HEEDED = os.environ.get("HEEDED_BIN", str(ROOT / "target/release/heeded"))
PROMPTS_PER_BATCH = 30


class StandIn(ThreadingHTTPServer):
    request_queue_size = 64
    delay = 0.0


class Handler(BaseHTTPRequestHandler):
    server: StandIn

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        entries = [
            {
                "prompt_id": prompt["id"],
                "items": [{"kind": "parameter", "weight": "hard", "body": prompt["text_raw"]}],
            }
            for prompt in json.loads(request["messages"][-1]["content"])
        ]
        time.sleep(self.server.delay)
        body = json.dumps({"choices": [{"message": {"content": json.dumps(entries)}}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def heeded(ledger: Path, *args: str) -> Any:
    argv = [HEEDED, "--ledger", str(ledger), "--json", *args]
    home = {"HOME": str(ledger.parent), "PATH": os.defpath}
    return json.loads(subprocess.run(argv, env=home, capture_output=True, check=True).stdout)


def transcript(prompts: int) -> str:
    records = (
        {
            "type": "user",
            "uuid": f"prompt-{n}",
            "sessionId": f"conversation-{n // PROMPTS_PER_BATCH}",
            "cwd": "/code/shop",
            "timestamp": "2025-01-06T09:00:00Z",
            "message": {"role": "user", "content": f"Keep to rule {n}."},
        }
        for n in range(prompts)
    )
    return "".join(json.dumps(record) + "\n" for record in records)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int, default=24)
    parser.add_argument("--delay", type=float, default=2.0, help="seconds for each call")
    args = parser.parse_args()
    prompts = args.batches * PROMPTS_PER_BATCH

    server = StandIn(("127.0.0.1", 0), Handler)
    server.delay = args.delay
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    seconds = {}
    with tempfile.TemporaryDirectory() as temporary:
        unjudged, history = Path(temporary, "unjudged"), Path(temporary, "history.jsonl")
        history.write_text(transcript(prompts))
        heeded(unjudged, "init")
        heeded(unjudged, "import", str(history))
        for jobs in (1, 12):
            ledger = shutil.copytree(unjudged, Path(temporary, f"jobs-{jobs}"))
            started = time.perf_counter()
            report = heeded(ledger, "judge", "--yes", "--model-url", url, "--jobs", str(jobs))
            seconds[jobs] = time.perf_counter() - started
            if (report["judged"], report["calls"]) != (prompts, args.batches):
                sys.exit(f"the run did other work than was planned: {report}")
            print(f"--jobs {jobs:<3}{seconds[jobs]:7.2f} s")
    ratio = seconds[1] / seconds[12]
    print(f"12 jobs are {ratio:.1f} times as fast, on {args.batches} calls of {args.delay} s")
    sys.exit(ratio < 10)


if __name__ == "__main__":
    main()
