"""What a reviewer is shown after their verdict."""

from base64 import b64encode
from dataclasses import dataclass
from html import escape

from mlevalkit_course.audits.library import all_flaws, page
from mlevalkit_course.audits.marking import (
    WEIGHTS,
    AuditKey,
    Review,
    accused,
    interval_score,
    marks_for,
)
from mlevalkit_course.showing import as_plain_text, fenced, paragraphs, tick_or_cross

WIDTH, LEFT, RIGHT, ROW = 380, 96, 364, 34  # pixels: it fits a phone


@dataclass(frozen=True, repr=False)
class AuditResult:
    """The answer to a case, and the mark for a verdict on it."""

    key: AuditKey
    review: Review

    @property
    def flaws(self) -> list[str]:
        """The ids of the flaws that were planted."""
        return list(self.key.planted)

    @property
    def claimed(self) -> float:
        return self.key.claimed

    @property
    def truth(self) -> float:
        """What the mended model scores on fresh rows, in the use that the memo describes."""
        return self.key.truth

    @property
    def decision(self) -> str:
        """What a sound evaluation of the case's data would decide."""
        return self.key.decision

    @property
    def repaired(self) -> str:
        """The script with its flaws mended. It sets `claimed` too."""
        return self.key.repaired

    @property
    def held(self) -> bool:
        """Whether the reviewer's range held the truth."""
        return self.review.estimate[0] <= self.truth <= self.review.estimate[1]

    @property
    def score(self) -> float:
        """Up to 1: half for the flaws, a quarter for the range, a quarter for the decision."""
        marks = marks_for(self.key, self.review)
        return round(sum(WEIGHTS[part] * mark for part, mark in marks.items()), 3)

    def explanation(self, picture: str = "") -> str:
        key, review = self.key, self.review
        low, high = review.estimate
        names = vars(key) | {"low": low, "high": high, "held": self.held, "score": self.score}
        names |= {"marks": marks_for(key, review), "chosen": review.decision, "picture": picture}
        names |= {"interval": interval_score(low, high, key.truth)}
        names |= {"cost": key.cost_of(review.decision), "fair_cost": key.cost_of(key.decision)}
        return page("answer.md").fill(names | {"findings": paragraphs(*self._findings())})

    @classmethod
    def model_answer(cls, key: AuditKey) -> str:
        """For an answer sheet: what is right, with no reviewer's verdict."""
        result = cls(key, key.right_review)
        findings = paragraphs(*result._findings()).replace("✓ **Found:", "**Flaw:")
        return page("key.md").fill(vars(key) | {"findings": findings})

    def _findings(self) -> list[str]:
        found = []
        for name, planted in self.key.planted.items():
            flaw, is_found = all_flaws()[name], name in self.review.flaws
            found += [
                f"{tick_or_cross(is_found)} **{'Found' if is_found else 'Missed'}: {flaw.title}.** "
                f"{planted.why} This flaw alone added {planted.added:.3f} to the figure. "
                f"Reread {flaw.taught_in.link}.",
                planted.at_fault and f"The lines at fault:\n\n{fenced(planted.at_fault)}",
                planted.repair and f"The repair:\n\n{fenced(planted.repair)}",
            ]
        for name in (wrong := accused(self.key, self.review)):
            why = self.key.innocent.get(name, "Nothing in the memo, script or data shows it.")
            found.append(f"✗ **Does not count here: {all_flaws()[name].title}.** {why}")
        for name, why in self.key.innocent.items():
            if name not in wrong:
                found.append(f"**Harmless here: {all_flaws()[name].title}.** {why}")
        return found

    def _repr_markdown_(self) -> str:
        return self.explanation(_picture(self.key, *self.review.estimate))

    def __repr__(self) -> str:
        return as_plain_text(self.explanation())


def _picture(key: AuditKey, low: float, high: float) -> str:
    """The figures on one axis. It is SVG, so it needs no matplotlib."""
    rows = {
        "Claimed": (key.claimed, key.claimed, "#d55e00"),
        "Your range": (low, high, "#0072b2"),
        "Sound test": (key.mended - key.margin, key.mended + key.margin, "#777777"),
        "Truth": (key.truth, key.truth, "#000000"),
    }
    ends = [key.bar, *(end for *pair, _ in rows.values() for end in pair)]
    least, most = (
        min(ends) - 0.08 * (max(ends) - min(ends)),
        max(ends) + 0.08 * (max(ends) - min(ends)),
    )

    def across(value: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (value - least) / (most - least), 1)

    def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
        look = 'stroke="white" stroke-width="3" paint-order="stroke"'
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {look}>{escape(words)}</text>'

    bottom, target = ROW * (len(rows) + 1), across(key.bar)
    parts = [f'<path d="M{target} 20V{bottom}" stroke="#444" stroke-dasharray="4 3"/>']
    parts.append(text(min(target, RIGHT - 24), 14, f"target {key.bar:.2f}"))
    said = []
    for place, (name, (start, end, colour)) in enumerate(rows.items(), start=1):
        y, shown = ROW * place + 16, f"{start:.3f}" if start == end else f"{start:.2f} to {end:.2f}"
        look = (
            f'stroke="{colour}" stroke-width="{11 if start == end else 6}" stroke-linecap="round"'
        )
        parts.append(f'<path d="M{across(start)} {y}H{across(end) + 0.1}" {look}/>')
        middle = min(max(across((start + end) / 2), LEFT + 30), RIGHT - 30)
        parts += [text(LEFT - 14, y + 4, name, "end"), text(middle, y - 9, shown)]
        said.append(f"{name}: {shown}.")
    parts.append(f'<path d="M{LEFT} {bottom}H{RIGHT}" stroke="#444"/>')
    parts.append(text((LEFT + RIGHT) / 2, bottom + 18, key.measure[0].upper() + key.measure[1:]))
    size = f'width="{WIDTH}" height="{bottom + 28}"'
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {bottom + 28}" '
        f'font-family="sans-serif" font-size="13"><rect {size} fill="white"/>{"".join(parts)}</svg>'
    )
    return f"![{' '.join(said)}](data:image/svg+xml;base64,{b64encode(svg.encode()).decode()})"
