"""Making a case from a seed. Worlds are drawn until each flaw matters and nothing else does."""

import difflib
import math
import warnings
from collections.abc import Collection, Mapping
from dataclasses import astuple, dataclass, replace
from functools import lru_cache

import pandas as pd

from mlevalkit_course.audits.library import FLAWED, REPAIRED, SLIGHT, TWIN, all_flaws, page, shared
from mlevalkit_course.audits.marking import AuditKey, PlantedFlaw
from mlevalkit_course.audits.measuring import Measured, measure, measure_in_use, run_script
from mlevalkit_course.audits.plans import Plan, Terms, as_script, fill_in, plans_for
from mlevalkit_course.audits.worlds import World, make_world
from mlevalkit_course.errors import CourseError
from mlevalkit_course.questions.code import (
    FileLine,
    Names,
    QuestionError,
    UnusableDrawError,
    redraw_unless,
)
from mlevalkit_course.questions.dice import Dice
from mlevalkit_course.questions.question_file import TEXT
from mlevalkit_course.questions.templates import Template

WORLDS_A_PLAN = 3
WIDEST_MARGIN, HIGHEST_CLAIM, LEAST_EFFECT = 0.12, 0.985, 0.04
SIMULATED = "The story and the data are simulated."
PARTLY_REAL = "The story, the costs and any copied or blanked rows are simulated."


@dataclass(frozen=True)
class MadeCase:
    memo: str
    script: str
    data: pd.DataFrame
    facts: str
    key: AuditKey
    plan: Plan


@lru_cache(maxsize=16)
def make_case(seed: int, terms: Terms) -> MadeCase:
    dice = Dice(f"{terms.name}/worlds", seed)
    for plan in plans_for(seed, terms):
        for _ in range(WORLDS_A_PLAN):
            try:
                world = make_world(plan, dice.integer(0, 2**31))
                return _case(plan, world, dice, terms.edition)
            except UnusableDrawError:
                continue
            except QuestionError as error:
                if not isinstance(error.__cause__, UnusableDrawError):
                    raise
    raise CourseError("No fair case came of this setting. Give it more rows, or stronger columns.")


def _case(plan: Plan, world: World, dice: Dice, edition: int) -> MadeCase:
    def stages(mended: Collection[str]) -> dict[str, str]:
        return _filled(plan.stages(mended), world)

    @lru_cache
    def run(*mended: str) -> Names:
        return run_script(as_script(stages(mended)), world.data)

    def with_only(name: str) -> float:
        return float(run(*(other for other in faults if other != name))["claimed"])

    planted, faults = plan.planted, plan.planted + plan.slight
    sound = measure(run(*faults), world, plan.measure)
    truth = measure_in_use(run(*faults), stages(faults), world, plan.measure)
    repaired, error = float(run(*faults)["claimed"]), math.hypot(sound.margin, truth.margin)
    least_effect = max(error / 2 if edition == 1 else 1.05 * error, LEAST_EFFECT)
    redraw_unless(0 < sound.margin < WIDEST_MARGIN and abs(repaired - truth.figure) < 0.9 * error)
    script, found = as_script(stages(())), {}
    for name in planted:
        alone = with_only(name)
        redraw_unless(alone - truth.figure > 1.05 * error and alone - repaired > least_effect)
        changed = list(difflib.ndiff(_body(script), _body(as_script(stages([name])))))
        at_fault, repair = ("\n".join(e[2:] for e in changed if e[0] == sign) for sign in "-+")
        (topic,) = (each for each in plan.topics if each.flaw.id == name)
        at_fault = at_fault or fill_in("\n".join(topic.code().values()), world.constants)
        why = all_flaws()[name].words(TEXT).fill(dict(world.names))
        found[name] = PlantedFlaw(round(alone - repaired, 3), why, at_fault, repair)
    claimed = round(float(run()["claimed"]), 3)
    redraw_unless(claimed < HIGHEST_CLAIM and (not planted or claimed - truth.figure > error))
    innocent = _defences(plan, world)
    for name in plan.slight:  # whether it is mended first or last
        moved = max(abs(with_only(name) - repaired), abs(claimed - run(name)["claimed"]))
        redraw_unless(moved < error / 2 and abs(with_only(name) - truth.figure) < 0.95 * error)
        slight = Template(shared()["slight"], FileLine("audits/audits.toml"))
        innocent[name] = slight.fill({"moved": moved, "error": error})
    facts = _facts(plan, world, run())
    label = world.data[world.constants["LABEL"]]
    baseline = _baseline(run()["test"][label.name]) if plan.measure == "accuracy" else 0
    beaten = _baseline(world.future[label.name]) + 0.02  # a target must be worth reaching
    floor = {"accuracy": beaten, "auroc": 0.55, "balanced": 0.54, "gain": 0}
    mended = Measured(repaired, sound.margin)
    fitting = _targets(claimed, mended, truth.figure, floor.get(plan.measure, 0.15))
    decision, bar = _pick_target(dice, plan, claimed, mended, fitting)
    if edition > 1:
        _require_a_second_repair(plan, world, Measured(truth.figure, error), decision, bar)
    asides = _filled(plan.asides, world)
    setting, about = plan.setting, shared()["measures"][plan.measure]
    key = AuditKey(
        measure=about["name"],
        claimed=claimed,
        mended=round(repaired, 3),
        margin=round(sound.margin, 3),
        truth=round(truth.figure, 3),
        error=round(error, 3),
        bar=bar,
        decision=decision,
        planted=found,
        innocent=innocent,
        repaired=as_script(stages(faults) | asides),
        point_worth=setting.point_worth,
        study_cost=setting.study_cost,
        lowest=-1 if plan.measure == "gain" else 0,
        edition=edition,
    )
    memo = _memo(plan, world, vars(key) | {"baseline": baseline})
    script = as_script(stages(()) | asides)
    return MadeCase(memo, script, world.data, facts, key, plan)


def _filled(stages: Mapping[str, str], world: World) -> dict[str, str]:
    return {name: fill_in(code, world.constants) for name, code in stages.items()}


def _require_a_second_repair(
    plan: Plan, world: World, truth: Measured, decision: str, bar: float
) -> None:
    """The key must not depend on how the script is mended, or the repair could be the flaw."""
    other = replace(plan, topics=[topic.mended_otherwise for topic in plan.topics])
    if other.topics != plan.topics:
        stages = _filled(other.stages(()), world)
        ran = run_script(as_script(stages), world.data)
        in_use = measure_in_use(ran, stages, world, plan.measure).figure
        gap, margin = ran["claimed"] - bar, measure(ran, world, plan.measure).margin
        redraw_unless(abs(in_use - truth.figure) < truth.margin / 2)
        redraw_unless(
            decision == ("yes" if gap > margin else "no" if gap < -margin else "more data")
        )


def _body(script: str) -> list[str]:
    return script.partition("\n\n")[2].splitlines()


def _baseline(label: "pd.Series[float]") -> float:
    return float(max(label.mean(), 1 - label.mean()))


def _targets(claimed: float, sound: Measured, truth: float, floor: float) -> dict[str, list[float]]:
    """For each decision, the targets that leave no doubt that it is the right one."""
    low, high = sorted([sound.figure, truth])
    margin, targets = sound.margin, [each / 100 for each in range(1, 96) if each / 100 > floor]
    return {
        "yes": [bar for bar in targets if 1.5 * margin < low - bar < 1.5 * margin + 0.08],
        "more data": [bar for bar in targets if -0.2 * margin < sound.figure - bar < 0.4 * margin],
        "no": [bar for bar in targets if high + 1.5 * margin < bar < claimed + 0.1],
    }


def _pick_target(
    dice: Dice, plan: Plan, claimed: float, sound: Measured, fitting: dict[str, list[float]]
) -> tuple[str, float]:
    is_flawed = claimed - sound.figure > sound.margin / 2
    weights = {"yes": 9, "more data": 4, "no": 4 if is_flawed else 3}
    if plan.recommends is not None:
        weights["no"] = 1  # it is often all that fits a flawed case, and must not be a safe bet
        fitting = {
            decision: [bar for bar in bars if (bar <= claimed) == plan.recommends]
            for decision, bars in fitting.items()
        }
    possible = [each for each, weight in weights.items() if fitting[each] for _ in range(weight)]
    redraw_unless(possible)
    decision = dice.pick(possible)
    reached = [bar for bar in fitting[decision] if bar <= claimed]  # most memos say yes
    return decision, dice.pick(reached if reached and dice.integer(0, 4) else fitting[decision])


def _defences(plan: Plan, world: World) -> dict[str, str]:
    sections = {TWIN: "Why the twin is harmless"}
    return {
        topic.flaw.id: topic.flaw.words(sections.get(topic.mode, "Why the repair works")).fill(
            dict(world.names)
        )
        for topic in plan.topics
        if topic.mode not in (FLAWED, SLIGHT)
    }


def _facts(plan: Plan, world: World, ran: Names) -> str:
    """What a reviewer would look up first, for one who has no computer."""
    label = str(world.constants["LABEL"])
    known = world.data.dropna(subset=[label])
    names = ran | world.names | {"data": world.data, "known": known, "hard": plan.is_hard}
    names["figure_on"] = lambda kept: astuple(measure(ran, world, plan.measure, kept.to_numpy()))
    lines = [f"{known[label].mean():.0%} of the known outcomes are positive."]
    for topic in plan.topics:
        if section := topic.flaw.sections.get("Facts"):
            names["harmless"] = topic.mode == TWIN
            if section.code:
                section.code(names)
            with warnings.catch_warnings(action="ignore"):  # such as of a count that is 0 or 1
                lines += [item.prose.fill(names) for item in section.after_code.items]
    return "\n".join(f"- {line}" for line in lines)


def _memo(plan: Plan, world: World, figures: Names) -> str:
    setting = plan.setting
    about = {name: column["about"] for name, column in setting.columns.items()}
    about |= {role["name"]: role["about"] for role in setting.roles.values()}
    use = [setting.sections["Use"].source.strip()]
    for topic in plan.topics:
        about |= topic.flaw.columns
        if topic.flaw.works_out and topic.mode != REPAIRED:
            figures = figures | {"measure": topic.flaw.works_out}
        use.append(topic.flaw.words("Use").fill(world.names | {"harmless": topic.mode == TWIN}))
    memo = page("memo.md")
    meaning = Template(shared()["measures"][plan.measure]["meaning"], memo.place)
    return memo.fill(
        figures
        | {
            "story": setting.sections[TEXT].source.strip(),
            "use": " ".join(filter(None, use)),
            "meaning": meaning.fill(dict(world.names)),
            "rows": len(world.data),
            "columns": "\n".join(f"| `{name}` | {about[name]} |" for name in world.data.columns),
            "credit": f"{setting.credit} {PARTLY_REAL}".strip() if setting.real_rows else SIMULATED,
        }
    )
