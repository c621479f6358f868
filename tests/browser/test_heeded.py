"""The morning's digest, habits, and the life of a rule."""

import json

from case import PageCase
from harness import settle
from playwright.sync_api import expect


class HeededTest(PageCase):
    def test_the_news_outlasts_a_reload_until_it_is_marked_as_read(self):
        page, news = self.page, self.page.locator("#news")
        page.goto(self.url)
        settle(page)
        expect(news).to_contain_text("Broken")
        expect(page.locator(".weekly rect.broke:not([height='0'])").first).to_be_visible()
        page.get_by_role("button", name="Mark as read").click()
        expect(news).to_contain_text("No rule, thing to do, question or breach is new.")
        self.say(
            "a", ["Who fed it?"], lambda it: {"kind": "question", "body": it, "weight": "hard"}
        )
        for _ in range(2):
            page.reload()
            expect(news.locator(".title")).to_have_text(["Who fed it?"])
        self.assertEqual(self.complaints, [])

    def test_one_click_makes_a_habit_a_rule(self):
        self.page.goto(f"{self.url}habits")
        habit = self.page.locator(".row .title").inner_text()
        self.page.get_by_role("button", name="Make it a rule").click()
        self.notice("It is a rule now")
        expect(self.page.locator(".row")).to_have_count(0)
        self.page.get_by_role("link", name="Rules", exact=True).click()
        expect(self.page.locator(".subject + .row .title").first).to_have_text(habit)

    def test_from_a_rules_life_to_its_level_a_dismissal_and_a_replay(self):
        page, broke = self.page, self.page.locator("#life .mark.broke")
        page.goto(f"{self.url}guards")
        page.get_by_role("link", name="never run npm").click()
        expect(page.locator("#life circle")).to_have_count(2)
        expect(broke).to_have_count(2)
        page.get_by_role("button", name="remind").click()
        self.notice("Set to remind on this machine.")
        expect(page.locator("line.guarded")).to_have_count(1)
        self.assertEqual(json.loads(self.ledger.heeded("guard", "--json"))[0]["level"], "remind")
        page.get_by_role("button", name="Dismiss").first.click()
        self.notice("false alarm")
        expect(broke).to_have_count(1)
        head = self.head()
        page.get_by_role("link", name="Replay on your history").click()
        expect(page.locator("main")).to_contain_text("would have stopped 0 of 0 tool calls")
        self.assertEqual(self.head(), head)
        self.assertEqual(self.complaints, [])
