"""A case's rows: those that the analyst had, and those that the model would meet in use."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pandas as pd

from mlevalkit_course.audits.library import SLIGHT, TWIN, Setting, shared
from mlevalkit_course.audits.plans import Plan
from mlevalkit_course.questions.code import Names
from mlevalkit_course.questions.question import BUILT_IN

USUAL_ROWS, FUTURE_ROWS, MOST_HELD_BACK = 2400, 5000, 0.4
# How far apart the classes are, in standard deviations. Flaws raise a figure, so a sound case's
# model is made better on average: otherwise a high claim would give a flaw away.
SEPARATION = {True: (0.9, 1.9), False: (1.3, 3.1)}


@dataclass(frozen=True)
class World:
    data: pd.DataFrame
    future: pd.DataFrame
    constants: dict[str, object]  # what the capitals in a script's code stand for
    names: Names  # those, and the setting's words


def make_world(plan: Plan, seed: int) -> World:
    rng = np.random.RandomState(seed)  # its stream is the same in every version of numpy
    setting, features = plan.setting, list(plan.setting.columns)
    constants: dict[str, object] = {role.upper(): at["name"] for role, at in setting.roles.items()}
    constants |= {"USED": setting.roles.get("group", {}).get("used"), "FEATURES": features}
    constants |= {"FIRST": features[0]}
    label, record = setting.roles["label"]["name"], setting.roles["record"]["name"]
    size = min((each.flaw.rows for each in plan.topics if each.flaw.rows), default=USUAL_ROWS)
    if code := setting.real_rows:
        rows = code({**BUILT_IN, "pd": pd})[[*features, label]].sample(frac=1, random_state=rng)
        size = min(size, round((1 - MOST_HELD_BACK) * len(rows)))
        rows = rows.head(size + FUTURE_ROWS)
    else:
        rows = _simulated(plan, rng, size + FUTURE_ROWS)
    rows.insert(0, record, 1 + rng.permutation(len(rows)))
    data, future = (part.reset_index(drop=True) for part in (rows[:size], rows[size:]))

    fixed = [topic.flaw.threshold for topic in plan.topics if topic.flaw.threshold]
    multiple = shared()["measures"][plan.measure].get("threshold")
    by_measure = round(min(multiple * data[label].mean(), 0.5), 1) if multiple else 0.5
    constants |= {"THRESHOLD": float(min(fixed, default=by_measure)), "SEED": int(rng.randint(100))}
    names = {
        **BUILT_IN,
        **constants,
        "pd": pd,
        "cases": setting.cases,
        "positive": setting.positive,
    }
    names |= {role: SimpleNamespace(**words) for role, words in setting.roles.items()}
    for topic in plan.topics:
        if (section := topic.flaw.sections.get("World")) and section.code:
            scope = names | {"data": data, "future": future, "features": features, "rng": rng}
            scope |= {"slight": topic.mode == SLIGHT}
            section.code(scope := scope | {"harmless": topic.mode == TWIN, "simulated": not code})
            data, future = scope["data"], scope["future"]
    data = data.sample(frac=1, random_state=rng).reset_index(drop=True)
    data = data[[*data.columns.drop(label), label]]
    return World(_as_recorded(data, setting), _as_recorded(future, setting), constants, names)


def _simulated(plan: Plan, rng: np.random.RandomState, size: int) -> pd.DataFrame:
    columns = plan.setting.columns
    label = (rng.rand(size) < rng.uniform(*shared()["prevalences"][plan.prevalence])).astype(int)
    effects = np.array([about["effect"] for about in columns.values()])
    shifts = effects / np.linalg.norm(effects) * rng.uniform(*SEPARATION[bool(plan.planted)])
    rows = {
        name: about["mean"] + about["spread"] * (rng.normal(size=size) + shift * (label - 0.3))
        for (name, about), shift in zip(columns.items(), shifts, strict=True)
    }
    return pd.DataFrame(rows | {plan.setting.roles["label"]["name"]: label})


def _as_recorded(rows: pd.DataFrame, setting: Setting) -> pd.DataFrame:
    if setting.real_rows:
        return rows
    for name, about in setting.columns.items():
        rows[name] = rows[name].clip(lower=0).round(about.get("decimals", 0))
    return rows
