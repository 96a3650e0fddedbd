"""A variant's number, and all that it says of what may be shown. Issued work relies on it."""

import random
from typing import Self

_FIRST_ISSUED = 10**6
_BLOCK = 10**13
# Issued variants come in four blocks, and an assignment's code starts with its block's letter.
# For each: whether `check` gives a verdict, and whether a choice's situation varies.
_BLOCKS = {"": (True, False), "v": (True, True), "s": (False, False), "t": (False, True)}


class Variant(int):
    @classmethod
    def for_practice(cls, rng: random.Random) -> Self:
        return cls(rng.randrange(1, _FIRST_ISSUED))

    @classmethod
    def for_exam(cls, rng: random.Random) -> Self:
        return cls(_FIRST_ISSUED + _BLOCK + int(rng.random() * 10**12))

    @classmethod
    def for_student(cls, code: str, digest: str) -> Self:
        block = list(_BLOCKS).index(code[:1]) if code[:1] in _BLOCKS else 0
        return cls(_FIRST_ISSUED + block * _BLOCK + int(digest, 16))

    @staticmethod
    def code_letter(*, feedback: bool, situations_vary: bool) -> str:
        return next(key for key, rules in _BLOCKS.items() if rules == (feedback, situations_vary))

    @property
    def is_public(self) -> bool:
        """Whether it is the one in exercises/ and solutions/."""
        return self == 0

    @property
    def is_issued(self) -> bool:
        """Whether it is coursework, so that its solution is withheld."""
        return self >= _FIRST_ISSUED

    @property
    def is_sealed(self) -> bool:
        """Whether only the grader may say that an answer is right."""
        return self >= 2 * _BLOCK

    @property
    def keeps_first_situation(self) -> bool:
        return self.is_public or (self.is_issued and self // _BLOCK % 2 == 0)


PUBLIC = Variant(0)
