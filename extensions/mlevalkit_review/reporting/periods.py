"""The measures over time."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes

from mlevalkit.plots.style import line_look, literal
from mlevalkit.plots.uncertainty import upright_bars
from mlevalkit.support.formats import every_digit
from mlevalkit.support.inputs import Array
from mlevalkit_review.reporting.figures import Picture
from mlevalkit_review.reporting.layout import Section
from mlevalkit_review.reporting.slices import Slice, measure_slice, slice_tables
from mlevalkit_review.reporting.tasks.base import ModelT, Task
from mlevalkit_review.reporting.wording import short, short_names

MOST_PERIODS = 24
FEWEST_BANDS, MOST_BANDS, ROWS_PER_BAND = 6, 12, 100
CALENDAR = {"h": "%Y-%m-%d %H:00", "D": "%Y-%m-%d", "W": "", "M": "%Y-%m", "Q": "%Y Q%q", "Y": "%Y"}


def measure_periods(task: Task[ModelT], models: Sequence[ModelT], times: Array) -> Iterator[Slice]:
    levels, level_of_row = np.unique(times, return_inverse=True)
    most = int(np.clip(len(times) // ROWS_PER_BAND, FEWEST_BANDS, MOST_BANDS))
    firsts, names = _calendar(levels) if times.dtype.kind == "M" else ([], [])
    if not names:
        firsts, names = _bands(levels, np.bincount(level_of_row), most)
    period_of_row = np.searchsorted(firsts, level_of_row, side="right") - 1
    for number, name in enumerate(names):
        yield measure_slice(task, models, name, "period", period_of_row == number)


def _calendar(levels: Array) -> tuple[list[int], list[str]]:
    """The shortest calendar periods that are few enough: where each starts, and its name."""
    import pandas as pd

    dates = pd.DatetimeIndex(levels)
    for unit, form in CALENDAR.items():
        periods = dates.to_period(unit)
        firsts = np.flatnonzero(~periods.duplicated()).tolist()
        is_too_fine = unit == "h" and (dates == dates.normalize()).all()
        if len(firsts) <= MOST_PERIODS and not is_too_fine:
            weeks = (f"week of {periods[at].start_time:%Y-%m-%d}" for at in firsts)
            return firsts, [periods[at].strftime(form) for at in firsts] if form else list(weeks)
    return [], []


def _bands(levels: Array, counts: Array, most: int) -> tuple[list[int], list[str]]:
    """Each value alone if they are few, and otherwise bands of about equal counts."""
    firsts = list(range(len(levels)))
    if len(levels) > MOST_PERIODS:
        band = (counts.cumsum() - counts) * float(most) // counts.sum()
        firsts = np.unique(band, return_index=True)[1].tolist()

    def written(level: int) -> str:
        value = levels[level]
        return str(value)[:10] if levels.dtype.kind == "M" else every_digit(float(f"{value:.13g}"))

    ends = zip(firsts, [*firsts[1:], len(levels)], strict=True)
    return firsts, [" to ".join(dict.fromkeys([written(a), written(b - 1)])) for a, b in ends]


def period_section(task: Task[ModelT], periods: Sequence[Slice]) -> Iterator[Section]:
    if periods:
        text = (
            "These are the same measures for each period that has cases. Single periods differ "
            "through sampling error, so look for a trend or a lasting change. If labels arrive "
            "late, the last periods may be missing some labels."
        )
        tables = list(slice_tables(short(task.data.columns["time"]), periods))
        yield Section("time", "Over time", "17", text, tables)


def period_pictures(models: Sequence[ModelT], periods: Sequence[Slice]) -> Iterator[Picture]:
    if len(periods) < 2:
        return
    names, first = short_names([model.name for model in models], 20), periods[0].models[0]
    measure, last = first.headline.measure, periods[-1].models[0]
    lines = {
        name: np.array(
            [(e.estimate, e.low, e.high) for p in periods for e in [p.models[at].headline]]
        )
        for at, name in enumerate(names)
    }
    alt = (
        f"{measure.name} in each period, with confidence intervals. The value for "
        f"{short(first.name)} starts at {first.headline.text} and ends at {last.headline.text}."
    )
    draw = partial(_draw, periods, lines, measure.name, measure.unit == "share")
    yield Picture("time", f"{measure.name} over time", alt, draw)
    if first.expected_share is not None:
        rates = np.array([[(p.positives or 0) / p.n, p.models[0].expected_share] for p in periods])
        lines = {"share that is positive": rates[:, :1], first.EXPECTED_SHARE: rates[:, 1:]}
        alt = f"In each period, the share that is positive and the {first.EXPECTED_SHARE}."
        title = f"Predicted and actual: {short(first.name)}"
        yield Picture("time", title, alt, partial(_draw, periods, lines, "Share of cases", True))


def _draw(
    periods: Sequence[Slice], lines: dict[str, Array], ylabel: str, are_shares: bool, ax: Axes
) -> None:
    """Each of `lines` has a row for each period: the value, then any limits."""
    places, drawn = np.arange(len(periods)), []
    for at, values in enumerate(lines.values()):
        look, has_limits = line_look(at), values.shape[1] > 1
        x = places + 0.15 * (at - (len(lines) - 1) / 2) if has_limits else places
        drawn += ax.plot(x, values[:, 0], marker="o", markersize=5, linewidth=1.8, **look)
        if has_limits:
            ax.plot(*upright_bars(x, *values.T[1:]), "-", color=look["color"], linewidth=1)
    ticks = places[:: -(-len(periods) // 6)]
    labels = [periods[at].name.partition(" to ")[0].removeprefix("week of ") for at in ticks]
    is_long = max(map(len, labels)) > 4
    ax.set_xticks(
        ticks, labels, size=11, rotation=40 if is_long else 0, ha="right" if is_long else "center"
    )
    ax.set(xlabel="Start of the period", ylabel=ylabel)
    if are_shares:
        ax.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    if not has_limits:  # with no interval to show the noise, a cut axis would exaggerate it
        ax.set_ylim(0, 1.05 * max(0.01, *(values.max() for values in lines.values())))
    if len(lines) > 1:
        low, high = ax.get_ylim()
        ax.set_ylim(low, high + 0.11 * len(lines) * (high - low))  # room for the legend
        ax.set_yticks([tick for tick in ax.get_yticks() if low <= tick <= high])
        legend = ax.legend(drawn, ["."] * len(drawn), fontsize=11, loc="upper left", borderpad=0)
        for text, name in zip(legend.get_texts(), lines, strict=True):
            text.set_text(literal(name))  # a legend would drop a name that starts with "_"
