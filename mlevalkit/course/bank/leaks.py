"""Judging a pipeline by what it reports on planted data: pure noise, and then a real signal."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mlevalkit.course.bank.kinds import Symptom
from mlevalkit.support.inputs import Array

# Makes a function's arguments, given random numbers and how far apart the classes really are.
World = Callable[[np.random.RandomState, float], Sequence[Array]]
WORLDS = 3  # of noise. Their mean keeps an honest pipeline well away from the limits below
PRAISE = "It reports {0:.2f} on pure noise, and {1:.2f} where there is a real signal."


def on_noise_and_signal(world: World) -> Callable[[Callable[..., Any]], list[float]]:
    def examine(estimate: Callable[..., Any]) -> list[float]:
        # RandomState's stream never changes, so a mark does not depend on numpy's version.
        noise = [float(estimate(*world(np.random.RandomState(seed), 0))) for seed in range(WORLDS)]
        return [float(np.mean(noise)), float(estimate(*world(np.random.RandomState(WORLDS), 3)))]

    return examine


def leak_symptoms(slip_id: str, cause: str) -> list[Symptom]:
    return [
        Symptom(
            slip_id,
            lambda noise, signal: noise > 0.65,
            f"On pure noise your function reports {{0:.2f}}, where the truth is 0.5. {cause}",
        ),
        Symptom(
            "nothing-measured",
            lambda noise, signal: noise < 0.35 or not 0.75 <= signal <= 1,
            "Your function reports {0:.2f} on noise, and {1:.2f} on an easy problem. It should "
            "still fit the model, and return the same measure as before.",
        ),
    ]
