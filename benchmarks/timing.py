"""One line of the benchmark table, and how its two sides are timed."""

import statistics
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

HEADER = "| Work | Peer | Ours | Peer's | Ratio | Target | Met |\n|---|---|--:|--:|--:|---|---|"


@dataclass(frozen=True)
class Line:
    """Seconds for us and for the peer. A target is a least speed-up, or a greatest slow-down."""

    work: str
    peer: str
    ours: float
    theirs: float
    faster: float | None = None
    within: float | None = None
    also: tuple[str, bool] | None = None  # a second condition, and whether it holds

    def __str__(self) -> str:
        speed_up = self.theirs / self.ours
        ratio, target, met = f"{speed_up:.1f}× faster", "none", ""
        if self.within or speed_up < 1:
            ratio = f"{1 / speed_up:.2f}× the time"
        if self.faster:
            target, met = f"{self.faster:g}×", _verdict(speed_up / self.faster)
        if self.within:
            target = f"within {self.within:g}×"
            met = _verdict(speed_up * self.within)
        if self.also:
            target += f"; {self.also[0]}"
            met = met if self.also[1] else f"**no** (first part: {met})"
        cells = [self.work, self.peer, _time(self.ours), _time(self.theirs), ratio, target, met]
        return f"| {' | '.join(cells)} |"


def _verdict(share_of_target: float) -> str:
    return "yes" if share_of_target >= 1 else f"**no**, {1 - share_of_target:.0%} short"


def _time(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


def side_by_side(
    ours: Callable[[], Any], theirs: Callable[[], Any], rounds: int = 9, calls: int = 1
) -> tuple[float, float]:
    """Median seconds a call. The two take turns, so that a busy moment slows both."""
    times = [
        [timeit.timeit(f, number=calls) / calls for f in (ours, theirs)] for _ in range(rounds)
    ]
    our_times, their_times = zip(*times, strict=True)
    return statistics.median(our_times), statistics.median(their_times)
