"""What a case is made of: a setting, a measure, a model, and a few flaws or their look-alikes."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from mlevalkit_course.audits.library import (
    FLAWED,
    REPAIRED,
    TWIN,
    Flaw,
    Setting,
    Spelling,
    flaws_taught,
    shared,
)
from mlevalkit_course.questions.dice import Dice

TOPICS = 3  # in each case, flawed or not, so that their number gives nothing away
CANDIDATES = 7  # for those places. With all to choose from, the flaws that fit anywhere would recur
FLAWS_PLANTED = [0] * 7 + [1] * 10 + [2] * 8  # so 28% of cases are sound
MOST_TRIES, PLANS_A_FLAW, MOST_FLAWS = 200, 8, 20


@dataclass(frozen=True)
class Topic:
    flaw: Flaw
    mode: str
    spelling: int

    def code(self, mended: bool = False) -> Spelling:
        spellings = self.flaw.spellings(REPAIRED if mended and self.mode == FLAWED else self.mode)
        return spellings[self.spelling % len(spellings)]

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

    @property
    def planted(self) -> list[str]:
        return [topic.flaw.id for topic in self.topics if topic.mode == FLAWED]

    def stages(self, mended: Collection[str]) -> dict[str, str]:
        """The script's code, with these flaws repaired, and with its capitals not yet filled in."""
        stages = shared()["stages"] | {"figure": self.figure}
        for topic in self.topics:
            for name, code in topic.code(topic.flaw.id in mended).items():
                is_added = not shared()["stages"][name]
                stages[name] = f"{stages[name]}\n{code}".strip() if is_added else code
        return {name: code.replace("MODEL", self.model) for name, code in stages.items()}


def plans_for(seed: int, lesson: int, settings: tuple[Setting, ...]) -> Iterator[Plan]:
    """The plans to try in turn. They keep to one flaw for a while, or hard ones would be rare."""
    dice = Dice(f"audit/{lesson}", seed)
    planted = dice.pick(FLAWS_PLANTED)
    for _ in range(MOST_FLAWS):
        first = dice.pick(flaws_taught(lesson))
        for _ in range(PLANS_A_FLAW):
            if not (plan := _draw_plan(dice, settings, lesson, planted, first)):
                break
            yield plan


def _draw_plan(
    dice: Dice, settings: Sequence[Setting], lesson: int, planted: int, first: Flaw
) -> Plan | None:
    """One that has the flaw `first`, or a look-alike of it. None if no setting suits that."""
    others = [each for each in flaws_taught(lesson) if each is not first]
    # Real data suit fewer flaws, so they count twice where they do.
    weighted = [*settings, *(each for each in settings if each.real_rows)]
    for _ in range(MOST_TRIES):
        setting = dice.pick(weighted)
        topics = [_topic(dice, first, planted > 0)]
        if not _choices(setting, topics, lesson):
            continue
        for flaw in dice.shuffled(others)[:CANDIDATES]:
            is_flawed = len(topics) < planted and not (first.alone or flaw.alone)
            more = [*topics, _topic(dice, flaw, is_flawed)]
            topics = more if len(more) <= TOPICS and _choices(setting, more, lesson) else topics
        measure, prevalence, family = dice.pick(_choices(setting, topics, lesson))
        model = dice.pick(shared()["models"][family])
        figure = dice.pick(shared()["measures"][measure]["code"])
        topics.sort(key=lambda topic: topic.flaw.order)
        return Plan(setting, topics, measure, prevalence, model, figure, first.id)
    return None


def _topic(dice: Dice, flaw: Flaw, is_flawed: bool) -> Topic:
    harmless = dice.pick([TWIN, REPAIRED] if REPAIRED in flaw.sections else [TWIN])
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
        ["start", "clean"],
        ["split", "train"],
        ["fit"],
        ["test", "inputs", "predict", "figure"],
    ]
    body = "\n\n".join("\n".join(filter(None, map(stages.get, names))) for names in blocks)
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    imports = []
    for source, names in shared()["imports"].items():
        if isinstance(names, str):
            imports += [names] if source in used else []
        elif needed := [name for name in names if name in used]:
            imports.append(f"from {source} import {', '.join(needed)}")
    return "\n".join(imports) + f"\n\n{body}\n"
