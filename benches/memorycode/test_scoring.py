"""The scorer tells a good judge from a bad one: python3 -m unittest discover benches/memorycode"""

import unittest

from dialogues import turns
from scoring import Label, Rule, score

LABELS = [
    Label(0, 1, "always start function names with 'd_'", coding=True),
    Label(2, 1, "always start function names with 'x_'", coding=True),
]
FIRST = Rule(0, "Start function names with 'd_'.", "function_prefix=d_")


class Scoring(unittest.TestCase):
    def counts(self, *rules: Rule) -> tuple[int, int, int]:
        counts, _ = score(LABELS, list(rules))
        return counts["coding_found"], counts["updates_sharing_a_key"], counts["invented"]

    def test_an_update_counts_only_under_the_key_of_the_rule_that_it_replaces(self) -> None:
        body = "Function names start with x_."
        self.assertEqual(self.counts(FIRST, Rule(2, body, "function_prefix=x_")), (2, 1, 0))
        self.assertEqual(self.counts(FIRST, Rule(2, body, "naming=x_")), (2, 0, 0))

    def test_a_wrong_value_subject_or_end_is_both_missed_and_invented(self) -> None:
        for body in (
            "Start function names with 'y_'.",
            "Start method names with 'x_'.",
            "Start function argument names with 'x_'.",
            "End function names with 'x_'.",
        ):
            self.assertEqual(self.counts(FIRST, Rule(2, body, None)), (1, 0, 1), body)

    def test_a_rule_that_shares_only_its_framing_or_is_negated_is_not_found(self) -> None:
        linter = Label(0, 1, "always use a linter", coding=False)
        for body, found in (
            ("Use a linter.", 1),
            ("Always use a debugger.", 0),
            ("Never use a linter.", 0),
        ):
            counts, _ = score([linter], [Rule(0, body, None)])
            self.assertEqual(counts["workplace_found"], found, body)

    def test_a_rule_said_again_is_not_invented(self) -> None:
        self.assertEqual(self.counts(FIRST, Rule(1, FIRST.body, None)), (1, 0, 0))

    def test_a_line_with_no_speaker_continues_the_turn(self) -> None:
        self.assertEqual(
            turns("Ann: One.\nTwo.\n\nBo: Yes.", "Ann", "Bo"),
            [("user", "One.\nTwo."), ("assistant", "Yes.")],
        )
