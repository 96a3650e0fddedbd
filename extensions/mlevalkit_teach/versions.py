"""Choosing the variants for an exam's versions, or for an LMS's quiz."""

import random
from collections import Counter

from mlevalkit_course.questions import Question, Variant

DRAWS_A_VERSION = 30
SPARE_DRAWS = 26 * DRAWS_A_VERSION  # in all. Once they are spent, the question has few answers


def unlike_variants(question: Question, versions: int, rng: random.Random) -> list[int]:
    """Variants whose answers repeat as little as they can, so that a neighbour's is no use."""
    if question.varies and not question.is_typed:  # it has no short answer to compare
        return [Variant.for_exam(rng) for _ in range(versions)]
    used: Counter[str] = Counter()
    chosen: list[int] = []
    spare = SPARE_DRAWS
    for _ in range(versions):
        drawn = {}
        for _ in range(DRAWS_A_VERSION):
            variant = Variant.for_exam(rng)
            drawn[answer := question.in_variant(variant, shuffled=True).written_answer] = variant
            if not used[answer] or not spare:
                break
            spare -= 1
        answer = min(drawn, key=used.__getitem__)
        used[answer] += 1
        chosen.append(drawn[answer])
    return chosen
