"""The page as a person uses it, on the demo ledger. `run.sh` runs this."""

import http.server
import threading

from case import PageCase
from harness import settle
from playwright.sync_api import expect
from tour import tour

OLD, NEW = "Indent with tabs, zebra.", "Indent with two spaces, zebra."


class PageTest(PageCase):
    def test_supersede_restore_undo_and_a_revert_from_a_terminal(self):
        page, titles = self.page, self.page.locator(".row .title")
        self.remember(OLD)
        self.remember(NEW)
        page.goto(self.url)
        page.get_by_role("link", name="Rules", exact=True).click()
        page.get_by_label("Filter by words").fill("zebra")
        page.keyboard.press("Enter")
        expect(titles).to_have_text([NEW, OLD])
        page.get_by_role("link", name=OLD).click()
        page.get_by_label("Find another rule").fill("spaces zebra")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="It supersedes this").click()
        self.notice("Superseded.")
        expect(page.locator(".chain .title")).to_have_text([NEW, OLD])
        self.assertEqual(self.operations(1), ["link"])
        link = self.ledger.git("rev-parse", "HEAD")

        excluded = self.count("FROM exclusions")
        page.get_by_role("link", name="Exclusions").click()
        page.get_by_role("button", name="Restore").first.click()
        self.notice("Restored.")
        expect(page.locator("h1 .total")).to_have_text(str(excluded - 1))
        self.assertEqual(self.operations(2), ["restore", "link"])

        page.get_by_role("link", name="Undo").click()
        expect(page.locator("#summary")).to_contain_text("1 excluded")
        page.get_by_role("button", name="Undo it").click()
        self.notice("Undid")
        self.assertEqual(self.operations(3), ["undo", "restore", "link"])
        self.assertEqual(self.count("FROM exclusions"), excluded)

        page.goto(f"{self.url}rules?q=zebra")
        expect(titles).to_have_text([NEW])
        self.ledger.git("revert", "--no-edit", link)
        page.reload()
        expect(titles).to_have_text([NEW, OLD])
        self.assertEqual(self.ledger.git("status", "--porcelain"), "")
        self.assertEqual(self.complaints, [])

    def test_triage_from_the_keyboard_is_one_commit(self):
        for key, value in [("pen", "oak"), ("pen", "steel"), ("feed", "hay"), ("feed", "oats")]:
            self.remember(f"Use {value}.", "--resolved-to", f"{key}={value}")
        self.page.goto(f"{self.url}rules?project=zoo")
        self.page.keyboard.type("gi")
        expect(self.page.locator(".row.chosen")).to_contain_text("feed")
        self.page.keyboard.type("cb")
        for key in ["ArrowUp"] * 3 + ["s"]:
            self.page.keyboard.press(key)
        expect(self.page.locator("output")).to_have_text("2 chosen")
        self.assertEqual(self.operations(1), ["remember"])
        self.page.keyboard.press("q")
        self.notice("Recorded 2 choices.")
        self.assertEqual(self.operations(2), ["triage", "remember"])
        self.assertEqual(self.count("FROM live_parameters WHERE body = 'Use hay.'"), 0)
        self.assertEqual(self.count("FROM live_parameters WHERE project = 'zoo'"), 3)
        expect(self.page.locator("main")).not_to_contain_text("Use steel.")

    def test_keys_work_a_list_and_keep_their_place(self):
        self.page.goto(f"{self.url}todo")
        titles = self.page.locator(".row .title").all_inner_texts()
        self.page.keyboard.type("jjkd")
        self.notice("Marked acted.")
        expect(self.page.locator(".row .title")).to_have_text(titles[1:])
        self.page.keyboard.press("Enter")
        expect(self.page.locator("h1")).to_have_text(titles[1])

    def test_a_refusal_leaves_the_form_as_it_was(self):
        self.page.goto(f"{self.url}item?id={self.remember(OLD)}")
        self.page.get_by_label("The new rule").fill(OLD)
        self.page.keyboard.press("Enter")
        self.notice("says the same")
        expect(self.page.get_by_label("The new rule")).to_have_value(OLD)

    def test_it_works_without_scripts(self):
        page = self.enterContext(self.browser.new_context(java_script_enabled=False)).new_page()
        page.goto(f"{self.url}item?id={self.remember(OLD)}")
        page.get_by_role("button", name="retracted").click()
        expect(page.locator("h1")).to_have_text(OLD)
        expect(page.locator("#notice")).to_contain_text("Retracted.")
        self.assertEqual(self.operations(1), ["weigh"])

    def test_sql_downloads_as_csv(self):
        self.page.goto(f"{self.url}sql")
        self.page.get_by_label("Statement").fill("SELECT 'a,b' AS text, 2 AS n")
        self.page.keyboard.press("Control+Enter")
        expect(self.page.locator("td")).to_have_text(["a,b", "2"])
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Download CSV").click()
        self.assertEqual(download.value.path().read_text(), 'text,n\n"a,b",2\n')

    def test_markup_is_shown_and_neither_runs_nor_loads(self):
        other = self.other_site("")
        markup = f"<script>window.ran=1</script><img src='{other}' onerror='window.ran=1'>"
        item = self.remember(markup)
        skill = f"---\nname: odd\ndescription: Odd.\n---\n{markup}\n![picture]({other})\n"
        (self.ledger.path / "canon/odd.md").write_text(skill)
        self.ledger.git("add", ".")
        self.ledger.git("commit", "-m", "Add a skill")
        reviews = ["review?commit=HEAD", "review?commit=HEAD~"]
        for route in ["rules", f"item?id={item}", "search?q=onerror", "skill?name=odd", *reviews]:
            self.page.goto(self.url + route)
            settle(self.page)
            expect(self.page.locator("main")).to_contain_text("<script>window.ran=1</script>")
            self.assertIsNone(self.page.evaluate("window.ran"))
        self.assertEqual(self.complaints, [])

        # Were a template ever to let markup through, the policy would still stop it.
        self.page.evaluate(
            "markup => document.body.insertAdjacentHTML('beforeend', markup)", markup
        )
        self.page.wait_for_load_state("networkidle")
        self.assertIn("Content Security Policy", " ".join(self.complaints))
        self.assertIsNone(self.page.evaluate("window.ran"))
        self.assertEqual(self.asked, [])

    def test_no_token_and_a_post_from_another_site_do_nothing(self):
        item = self.remember(OLD)
        head = self.ledger.git("rev-parse", "HEAD")
        self.assertEqual(self.page.goto(self.url.rsplit("/", 2)[0] + "/rules").status, 403)
        fields = f"<input name=id value={item}><input name=to value=retracted>"
        form = f"<form method=post action={self.url}weigh>{fields}<button>Send</button></form>"
        self.page.goto(self.other_site(form))
        with self.page.expect_response(f"{self.url}weigh") as response:
            self.page.get_by_role("button").click()
        self.assertEqual(response.value.status, 403)
        self.assertEqual(self.ledger.git("rev-parse", "HEAD"), head)

    def test_every_page_loads_cleanly_and_fits_its_window(self):
        self.assertEqual(tour(self.browser, self.url, None), [])

    def other_site(self, html):
        """Serve `html` from another port of this machine, and note each request in `self.asked`."""
        asked = self.asked = []

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.end_headers()
                self.wfile.write(html.encode())

            def log_message(self, *_):
                asked.append(self.path)

        site = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=site.serve_forever, daemon=True).start()
        self.addCleanup(site.shutdown)
        return f"http://127.0.0.1:{site.server_port}/"
