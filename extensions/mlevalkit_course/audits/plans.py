"""What a case is made of: a setting, a measure, a model, and a few flaws or their look-alikes."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from mlevalkit_course.audits.library import (
    EDITION,
    FLAWED,
    REPAIRED,
    SLIGHT,
    TWIN,
    Flaw,
    Setting,
    Spelling,
    flaws_taught,
    shared,
    styles,
)
from mlevalkit_course.questions.dice import Dice

TOPICS = 3  # in each case, flawed or not, so that their number gives nothing away
# For those places, by edition. With all to choose from, the flaws that fit anywhere would recur.
CANDIDATES = {1: 7, 2: 10}
FLAWS_PLANTED = [0] * 7 + [1] * 10 + [2] * 8  # so 28% of cases are sound
MOST_TRIES, PLANS_A_FLAW, MOST_FLAWS = 200, 8, 20
ASIDES = {False: (1, 1, 1), True: (4, 3, 3)}  # the most at each place, in a usual and a hard case


@dataclass(frozen=True)
class Terms:
    """What a case is asked for with, besides its seed."""

    lesson: int
    settings: tuple[Setting, ...]
    is_hard: bool = False
    edition: int = EDITION

    @property
    def name(self) -> str:
        later = f"/{self.edition}/{self.is_hard}" if self.edition > 1 else ""
        return f"audit/{self.lesson}{later}"


@dataclass(frozen=True)
class Topic:
    flaw: Flaw
    mode: str
    spelling: int

    def code(self, mended: bool = False) -> Spelling:
        is_repair = mended and self.mode in (FLAWED, SLIGHT)
        spellings = self.flaw.spellings(REPAIRED if is_repair else self.mode)
        return spellings[self.spelling % len(spellings)]

    @property
    def mended_otherwise(self) -> "Topic":
        """By the twin's code if that is a repair too, or else by the repair's next spelling."""
        if self.mode == TWIN:
            return self
        mode = TWIN if {TWIN, REPAIRED} <= self.flaw.sections.keys() else REPAIRED
        return Topic(self.flaw, mode, self.spelling + 1)

    @property
    def measures(self) -> Sequence[str]:
        return (self.mode == TWIN and self.flaw.twin_measures) or self.flaw.measures

    @property
    def prevalences(self) -> Sequence[str]:
        return (self.mode == TWIN and self.flaw.twin_prevalences) or self.flaw.prevalences


@dataclass(frozen=True)
class Plan:
    setting: Setting
    topics: Sequence[Topic]
    measure: str
    prevalence: str
    model: str
    figure: str
    first: str  # the flaw that it was built around
    style: Mapping[str, str] = field(default_factory=dict)  # other spellings of the sound stages
    asides: Mapping[str, str] = field(default_factory=dict)
    is_hard: bool = False  # then a comment vouches for each topic's code, sound or not
    recommends: bool | None = None  # the memo's advice. The first edition leaves it to the target

    @property
    def slight(self) -> list[str]:
        return [topic.flaw.id for topic in self.topics if topic.mode == SLIGHT]

    @property
    def planted(self) -> list[str]:
        return [topic.flaw.id for topic in self.topics if topic.mode == FLAWED]

    def stages(self, mended: Collection[str]) -> dict[str, str]:
        """The script's code, with these flaws repaired, and with its capitals not yet filled in."""
        stages = shared()["stages"] | {"figure": self.figure, **self.style}
        for topic in self.topics:
            spelling = dict(topic.code(topic.flaw.id in mended))
            if self.is_hard:
                name = "figure" if "figure" in spelling else next(iter(spelling))
                spelling[name] = (
                    f"# {topic.flaw.sections['Comment'].source.strip()}\n{spelling[name]}"
                )
            for name, code in spelling.items():
                is_added = not shared()["stages"][name]
                stages[name] = f"{stages[name]}\n{code}".strip() if is_added else code
        return {name: code.replace("MODEL", self.model) for name, code in stages.items()}


def plans_for(seed: int, terms: Terms) -> Iterator[Plan]:
    """The plans to try in turn. They keep to one flaw for a while, or hard ones would be rare."""
    dice = Dice(terms.name, seed)
    planted = dice.pick(FLAWS_PLANTED)
    # It is settled before the rows are, or "we recommend against" would hint at a sound case.
    recommends = Dice(f"{terms.name}/advice", seed).integer(0, 7) > 0
    for _ in range(MOST_FLAWS):
        first = dice.pick(flaws_taught(terms.lesson, terms.edition))
        for _ in range(PLANS_A_FLAW):
            if not (plan := _draw_plan(dice, terms, planted, first)):
                break
            yield plan if terms.edition == 1 else _in_a_style(dice, plan, terms.is_hard, recommends)


def _in_a_style(dice: Dice, plan: Plan, is_hard: bool, recommends: bool) -> Plan:
    style = {name: dice.pick(each) for name, each in styles()["stages"].items()}
    asides = {
        place: "\n\n".join(dice.shuffled(each)[: dice.integer(most - 1, most)])
        for (place, each), most in zip(styles()["asides"].items(), ASIDES[is_hard], strict=True)
    }
    return replace(plan, style=style, asides=asides, is_hard=is_hard, recommends=recommends)


def _draw_plan(dice: Dice, terms: Terms, planted: int, first: Flaw) -> Plan | None:
    """One that has the flaw `first`, or a look-alike of it. None if no setting suits that."""
    lesson, settings, is_later = terms.lesson, terms.settings, terms.edition > 1
    others = [each for each in flaws_taught(lesson, terms.edition) if each is not first]
    # Real data suit fewer flaws, so they count twice where they do.
    weighted = [*settings, *(each for each in settings if each.real_rows)]
    for _ in range(MOST_TRIES):
        setting = dice.pick(weighted)
        topics = [_topic(dice, first, planted > 0, terms.is_hard)]
        if not _choices(setting, topics, lesson):
            continue
        for flaw in dice.shuffled(others)[: CANDIDATES[terms.edition]]:
            is_flawed = len(topics) < planted and not (first.alone or flaw.alone)
            is_rationed = is_later and flaw.fits_anywhere and (is_flawed or not terms.is_hard)
            if is_rationed and dice.integer(0, 2):
                continue
            more = [*topics, _topic(dice, flaw, is_flawed, terms.is_hard)]
            topics = more if len(more) <= TOPICS and _choices(setting, more, lesson) else topics
        measure, prevalence, family = dice.pick(_choices(setting, topics, lesson))
        models = shared()["models"][family] + (styles()["models"][family] if is_later else [])
        avoided = [each.flaw.avoids for each in topics if each.flaw.avoids]
        model = dice.pick([each for each in models if not any(word in each for word in avoided)])
        figure = dice.pick(shared()["measures"][measure]["code"])
        topics.sort(key=lambda topic: topic.flaw.order)
        return Plan(setting, topics, measure, prevalence, model, figure, first.id)
    return None


def _topic(dice: Dice, flaw: Flaw, is_flawed: bool, is_hard: bool) -> Topic:
    modes = [TWIN, REPAIRED] if REPAIRED in flaw.sections else [TWIN]
    harmless = dice.pick(modes + [SLIGHT] * (8 * (is_hard and flaw.can_be_slight)))
    return Topic(flaw, FLAWED if is_flawed else harmless, dice.integer(0, 11))


def _choices(setting: Setting, topics: list[Topic], lesson: int) -> list[tuple[str, str, str]]:
    """Each measure, prevalence and kind of model with which all these topics can be posed."""
    if any(role not in setting.roles for topic in topics for role in topic.flaw.roles):
        return []
    if any(_clash(*pair) for pair in combinations(topics, 2)):
        return []
    has_rival = any("current" in topic.flaw.roles for topic in topics)
    return [
        (measure, prevalence, family)
        for measure, about in shared()["measures"].items()
        for prevalence in setting.prevalences
        for family in shared()["models"]
        if about["lesson"] <= lesson
        and (measure == "gain") == has_rival
        and (measure, prevalence) != ("accuracy", "rare")  # that would be a flaw in itself
        and (measure, family) != ("top", "flexible")  # its ties leave the top tenth open
        and all(
            measure in each.measures
            and prevalence in each.prevalences
            and family in each.flaw.models
            for each in topics
        )
    ]


def _clash(one: Topic, other: Topic) -> bool:
    replaced = {name for name, code in shared()["stages"].items() if code}
    shared_stages = replaced & one.code().keys() & other.code().keys()
    return (
        bool(shared_stages)
        or one.flaw.id in other.flaw.not_with
        or other.flaw.id in one.flaw.not_with
    )


def fill_in(code: str, constants: dict[str, object]) -> str:
    """Each name in capitals becomes its value, written out."""

    def written(name: re.Match[str]) -> str:
        return repr(constants[name[0]]).replace("'", '"') if name[0] in constants else name[0]

    return re.sub(r"\b[A-Z]{3,}\b", written, code)


def as_script(stages: dict[str, str]) -> str:
    blocks = [
        *([["start"], ["look"], ["clean"]] if stages.get("look") else [["start", "clean"]]),
        ["split", "train"],
        ["fit"],
        ["check"],
        ["test", "inputs", "predict", "figure"],
        ["after"],
    ]
    written = ("\n".join(filter(None, map(stages.get, names))) for names in blocks)
    body = "\n\n".join(filter(None, written))
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    imports = []
    for source, names in shared()["imports"].items():
        if isinstance(names, str):
            imports += [names] if source in used else []
        elif needed := [name for name in names if name in used]:
            imports.append(f"from {source} import {', '.join(needed)}")
    return "\n".join(imports) + f"\n\n{body}\n"
