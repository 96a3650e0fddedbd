"""Words that are true only in a notebook, and what a page or a slide says in their place."""

import re

NOTEBOOK_ONLY_SECTIONS = ("How to run a cell", "Check your set-up")
REPLACEMENTS = {
    r" before you run the next cell": " before you go on",
    r"(?:Run|run) the next cell(?: to see| and see)?": "read on",
    r"Run (`[^`]*`) in a new cell": r"In the notebook, run \1",
    r"The next cell": "The code below",
    r"(?:the next|the last|this) cell": "this code",
    r"the experiment below": "the lesson's experiment",
    r"On the test data below": "On the test data",
    r"click its handle and use": "select it and use",
    r" Fill in a box and press Enter, or upload[^\n]*?runs this notebook\.": (
        " In the notebook, this form takes a file of your own."
    ),
    r"beside this notebook": "beside your copy of the notebook",
    r"exercise notebook": "exercises",
    r"revision notebook": "revision page",
}
FALSE_ELSEWHERE = re.compile(
    r"(?i)\b(next|new|this|its|last) cell\b|\bthis notebook\b|shift \+ enter|restart kernel"
)


def outside_a_notebook(text: str) -> str:
    for pattern, words in REPLACEMENTS.items():
        text = re.sub(pattern, words, text)
    return text
