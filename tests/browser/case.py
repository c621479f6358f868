"""What every test of the page starts from: the demo ledger, its server, and an empty tab."""

import json
import tempfile
import unittest
from pathlib import Path

from harness import Ledger, chromium, complaints
from playwright.sync_api import expect


class PageCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(chromium())
        expect.set_options(timeout=20_000)

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.ledger = Ledger(self.home, self.home / "ledger")
        self.ledger.heeded("demo", str(self.ledger.path))
        self.url = self.enterContext(self.ledger.served())
        self.page = self.enterContext(self.browser.new_context()).new_page()
        self.complaints = complaints(self.page)

    def remember(self, text, *flags):
        written = self.ledger.heeded("remember", "--json", "--project", "zoo", text, *flags)
        return json.loads(written)["id"]

    def operations(self, n):
        """The newest commits, as git itself tells them."""
        trailer = "--format=%(trailers:key=Heeded-Operation,valueonly)"
        return self.ledger.git("log", f"-{n}", trailer).split()

    def count(self, rows):
        answer = self.ledger.heeded("query", "--json", f"SELECT count(*) AS n {rows}")
        return json.loads(answer)[0]["n"]

    def notice(self, words):
        expect(self.page.get_by_role("status").last).to_contain_text(words)

    def head(self):
        return self.ledger.git("rev-parse", "HEAD")

    def say(self, session, texts, items=None):
        """Import `texts` into the project zoo, and load `items(text)` as each one's judgement."""
        path = self.home / f"{session}.jsonl"
        rows = (
            {"text": text, "at": 1_790_000_000 + n, "project": "zoo", "session": session}
            for n, text in enumerate(texts)
        )
        path.write_text("\n".join(map(json.dumps, rows)))
        self.ledger.heeded("import", str(path))
        if items:
            prompts = json.loads(self.ledger.heeded("extract", "--project", "zoo"))
            judged = [{"prompt_id": it["id"], "items": [items(it["text_raw"])]} for it in prompts]
            path.write_text(json.dumps(judged))
            self.ledger.heeded("load", str(path))
