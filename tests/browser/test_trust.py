"""An action hits what the person saw, once; what is shown is true; and the place is kept."""

from case import PageCase
from harness import settle
from playwright.sync_api import expect


def to_do(text):
    return {"kind": "directive", "body": text, "weight": "hard"}


def doubted(text):
    item = {"kind": "parameter", "body": f"Always {text}", "weight": "hard"}
    return item | {"scope": "global", "quote": text}


def dropped(_):
    item = {"kind": "thought", "body": "Nothing.", "weight": "retracted"}
    return item | {"status": "dropped", "status_reason": "filler"}


class TrustTest(PageCase):
    def commits_since(self, head):
        return int(self.ledger.git("rev-list", "--count", f"{head}..HEAD"))

    def held_back(self, name, start):
        """The request for `name` that `start` leads to. It waits until it is continued."""
        held = []
        self.page.route(f"**/{name}", lambda route: held.append(route), times=1)
        with self.page.expect_request(f"**/{name}"):
            start()
        while not held:
            self.page.wait_for_timeout(10)
        return held[0]

    def test_a_double_click_is_one_action(self):
        self.say("a", [f"Feed animal {n}." for n in range(4)], to_do)
        self.say("b", [f"hm {n}" for n in range(4)], dropped)
        mouse = self.page.mouse
        for route, name, done in [
            ("todo", "Done", "Marked"),
            ("exclusions", "Restore", "Restored"),
        ]:
            for second_count in (2, 1):
                self.page.goto(f"{self.url}{route}?project=zoo")
                head = self.head()
                self.page.get_by_role("button", name=name).first.click()
                # The second click comes once the next row is under the pointer.
                self.page.wait_for_function("() => document.querySelector('#notice p')")
                mouse.down(click_count=second_count)
                mouse.up(click_count=second_count)
                self.notice(done)
                self.page.wait_for_load_state("networkidle")
                expect(self.page.locator("main[aria-busy]")).to_have_count(0)
                self.assertEqual(self.commits_since(head), 1)

    def test_a_stale_form_changes_nothing_and_says_so(self):
        item = self.remember("Feed hay.")
        self.page.goto(f"{self.url}item?id={item}")
        self.ledger.heeded("reword", item, "Feed oats.")
        head = self.head()
        self.page.get_by_role("button", name="retracted").click()
        self.notice("has changed since")
        self.assertEqual(self.head(), head)

    def test_keys_act_on_the_focused_row_in_view_and_navigation_never_writes(self):
        self.say("a", [f"feed animal {n}." for n in range(12)], doubted)
        page, chosen = self.page, self.page.locator("input:checked")
        page.goto(f"{self.url}triage?project=zoo")
        expect(page.locator(".row").first).to_be_focused()
        page.evaluate("scrollTo(0, 1200)")
        page.keyboard.press("r")
        expect(page.locator(".row").first).to_be_in_viewport()
        page.keyboard.type("jjk")
        expect(page.locator(".row").nth(1)).to_be_focused()
        expect(chosen).to_have_count(0)
        head = self.head()
        for keys, title in [("gq", "Questions"), ("gi", "Triage"), ("gr", "Rules")]:
            page.keyboard.type(keys)
            expect(page.locator("h1")).to_contain_text(title)
            page.wait_for_load_state()
        self.assertEqual(self.head(), head)

        self.say("b", [f"Wash animal {n}." for n in range(3)], to_do)
        page.goto(f"{self.url}todo?project=zoo")
        page.keyboard.press("j")
        page.get_by_role("link", name="Wash animal 0.").focus()
        page.keyboard.press("d")
        expect(page.locator(".row .title")).to_have_text(["Wash animal 2.", "Wash animal 1."])

    def test_more_cards_than_a_page_holds_are_one_commit_with_an_undo(self):
        self.say("a", [f"feed animal {n}." for n in range(55)], doubted)
        page, head = self.page, self.head()
        page.goto(f"{self.url}triage?project=zoo")
        expect(page.locator(".row").first).to_be_focused()
        page.keyboard.type("r")
        page.get_by_role("link", name="Next").click()
        expect(page.locator(".row").nth(50)).to_be_focused()
        page.keyboard.type("rq")
        self.notice("Recorded 2 choices. Undo")
        self.assertEqual(self.commits_since(head), 1)

    def test_enter_on_a_choice_makes_that_choice_and_saves_nothing(self):
        self.say("a", [f"feed animal {n}." for n in range(3)], doubted)
        page, head = self.page, self.head()
        page.goto(f"{self.url}triage?project=zoo")
        page.keyboard.press("r")
        page.locator(".row").nth(1).get_by_role("radio").first.press("Enter")
        expect(page.locator(".save output")).to_have_text("2 chosen")
        expect(page.locator(".row").nth(2)).to_be_focused()
        self.assertEqual(self.head(), head)

    def test_a_late_part_does_not_take_back_a_person_who_has_scrolled(self):
        page = self.page
        page.set_viewport_size({"width": 1280, "height": 300})
        page.goto(self.url)
        settle(page)
        late = self.held_back("triage-count", page.reload)
        page.mouse.wheel(0, 200)
        page.wait_for_function("() => scrollY > 0")
        late.continue_()
        settle(page)
        self.assertGreater(page.evaluate("scrollY"), 0)

    def test_a_part_that_is_fetched_apart_leaves_the_notice_for_the_next_page(self):
        page = self.page
        late = self.held_back("weeks", lambda: page.goto(self.url))
        other = page.context.new_page()
        other.goto(f"{self.url}todo")
        form = other.locator("form[action=mark]").first
        form.evaluate("""(form) => fetch(form.action, {
            method: "POST", redirect: "manual",
            body: new URLSearchParams(new FormData(form, form.querySelector("button"))),
        })""")
        late.continue_()
        settle(page)
        page.goto(f"{self.url}todo")
        self.notice("Marked")

    def test_superseding_with_new_words_is_one_commit_with_an_undo(self):
        self.page.goto(f"{self.url}item?id={self.remember('Feed hay.')}")
        head = self.head()
        self.page.get_by_label("The new rule").fill("Feed oats.")
        self.page.keyboard.press("Enter")
        self.notice("supersedes the old one. Undo")
        self.assertEqual(self.commits_since(head), 1)

    def test_a_veto_goes_to_the_branch_that_the_page_names_and_keeps_the_place(self):
        self.say("a", [f"Supervisor loop tick {n}" for n in range(20)])
        self.ledger.heeded("drop-noise", "--branch", "today")
        page, head = self.page, self.head()
        page.goto(f"{self.url}review?commit={self.ledger.git('rev-parse', 'today')}")
        expect(page.locator(".target")).to_have_text("Actions here write to today")
        page.get_by_text("Noise:").click()
        button = page.get_by_role("button", name="Restore").nth(15)
        button.scroll_into_view_if_needed()
        y = page.evaluate("scrollY")
        button.click()
        self.notice("On today: Restored.")
        self.assertGreater(y, 300)
        self.assertEqual(page.evaluate("scrollY"), y)
        self.assertEqual(self.head(), head)

        self.ledger.git("merge", "today")
        self.assertEqual(self.count("FROM unjudged WHERE exempt"), 1)
        page.goto(f"{self.url}review?branch=today")
        expect(page.locator("main")).to_contain_text("has been merged")
        expect(page.locator(".target")).to_have_text("Actions here write to main")

    def test_back_and_forward_show_the_ledger_as_it_is_where_the_person_was(self):
        self.say("a", [f"Feed animal {n}." for n in range(30)], to_do)
        page = self.page
        page.goto(f"{self.url}todo?project=zoo")
        page.get_by_role("link", name="Feed animal 3.").click()
        page.get_by_text("Change the status").click()
        page.get_by_label("Status").select_option("acted")
        page.get_by_role("button", name="Mark").click()
        self.notice("Marked acted.")
        page.go_back()
        expect(page.get_by_role("link", name="Feed animal 2.")).to_be_in_viewport()
        expect(page.get_by_role("link", name="Feed animal 3.")).to_have_count(0)

        self.supersede_hay()
        page.go_back()
        expect(page.locator(".head")).to_contain_text("superseded")
        page.go_forward()
        expect(page.locator("h1")).to_have_text("Feed oats.")

    def test_forward_before_the_script_has_loaded_shows_the_page_of_the_address(self):
        page = self.page
        self.supersede_hay()
        late = self.held_back("page.js", lambda: page.evaluate("history.back()"))
        expect(page.locator("h1")).to_have_text("Feed hay.")
        page.evaluate("history.forward(); new Promise((done) => onpopstate = () => done())")
        late.continue_()
        expect(page.locator("h1")).to_have_text("Feed oats.")

    def supersede_hay(self):
        self.page.goto(f"{self.url}item?id={self.remember('Feed hay.')}")
        self.page.get_by_label("The new rule").fill("Feed oats.")
        self.page.keyboard.press("Enter")
        expect(self.page.locator("h1")).to_have_text("Feed oats.")

    def test_search_the_review_and_sql_tell_the_truth(self):
        page = self.page
        page.goto(f"{self.url}search?q=rend+liv")
        expect(page.locator(".row", has_text="Render the preview live.").first).to_contain_text(
            "superseded"
        )
        page.goto(f"{self.url}search?q=refresh+on+save")
        settle(page)
        expect(page.locator("#summary .title")).to_have_text(["Live."])
        self.say("a", ["feed hay."], doubted)
        page.goto(f"{self.url}review?commit=HEAD")
        expect(page.locator("#summary")).to_contain_text("Worth a second look")
        page.goto(f"{self.url}sql")
        page.get_by_label("Statement").fill("SELECT hex('a\nb')")
        page.keyboard.press("Control+Enter")
        expect(page.locator("td")).to_have_text(["610A62"])
