"""House rules for the reply prompt. They read its text, and call no model."""

import unittest

from reply import build_prompt

PROMPT = build_prompt("Rider 4711", "My brakes squeak.")


class ReplyPrompt(unittest.TestCase):
    def test_names_the_service(self):
        self.assertIn("bike-share", PROMPT)

    def test_holds_the_customer_and_the_ticket(self):
        self.assertRegex(PROMPT, r"(?s)Rider 4711.*My brakes squeak")

    def test_promises_no_refund(self):
        self.assertNotIn("money back", PROMPT, "Only the billing team may promise a refund.")

    def test_limits_the_length(self):
        self.assertRegex(PROMPT, r"\d+ words", "Say how many words a reply may have.")

    def test_is_short(self):
        self.assertLess(len(PROMPT), 500)
