import unittest

from judged import Ledger
from scoring import Score, half_of, label_id


def label(kind, body):
    row = {"class": kind, "confidence": "sure", "reversed_by": None, "prompt_ids": ["p"]}
    return row | {"body": body, "quote": ""}


def score(labels, *bodies):
    prompts = {"p": {"at": 0, "turn": 0, "session": "s", "channel": "answer"}}
    live = [{"id": body, "prompt_id": "p", "body": body, "class": "decision"} for body in bodies]
    return Score(Ledger(prompts, live, [], [], [], {}), labels)


class Scoring(unittest.TestCase):
    def test_an_item_counts_only_for_the_label_that_it_says(self):
        labels = [label("decision", "Export invoices as CSV."), label("decision", "A dark theme.")]
        scored = score(labels, "Invoices are exported to CSV files.")
        decisions = scored.table()["decisions that are live"]
        self.assertEqual((decisions["all"], decisions[half_of("s")]), ((1, 2), (1, 2)))
        scored.grades = {label_id(labels[0]): "different"}
        self.assertEqual(scored.table()["decisions that are live"]["all"], (0, 2))

    def test_a_trap_is_not_sprung_by_the_decision_beside_it(self):
        trap = label("task", "Leave the invoice export tests alone for now.")
        labels = [trap, label("decision", "The invoice export writes CSV.")]
        self.assertFalse(score(labels, "Invoice export writes CSV.").is_live(trap))
        self.assertTrue(score(labels, "Leave the invoice export tests alone.").is_live(trap))

    def test_a_row_with_no_grade_is_neither_right_nor_wrong(self):
        scored = score([], "One.", "Two.", "Three.")
        scored.grades = {"One.": "false", "Two.": "true"}
        self.assertEqual(scored.table()["live rules that are false (graded)"]["all"], (1, 2))
