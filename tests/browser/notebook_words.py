"""Words that are true only in a notebook, which no page or slide may show."""

import re

FALSE_ELSEWHERE = re.compile(
    r"(?i)\b(next|new|this|its|last) cell\b|\bthis notebook\b|shift \+ enter|restart kernel"
)
