"""A quiz to take before the course, which says what to skip."""

import tomllib

from mlevalkit_course.material import questions_folder
from mlevalkit_course.questions import Question, find, lesson_numbers, source_of
from mlevalkit_course.questions.lessons import LessonSection
from mlevalkit_course.study.quizzing import Quiz


class Placement(Quiz):
    """It goes on no record: a lesson that has not been read yet is no weakness."""

    plain_calls = "With `q = placement()`, go on by `q.answer(...)`, `q.skip()` or `q.back()`."

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(None, 10, seed)
        self._asked = f"placement, seed={seed}"

    def _chosen(self) -> list[Question]:
        listed = tomllib.loads(source_of(questions_folder() / "placement.toml"))["questions"]
        return [each for each in map(find, listed) if each.lesson in lesson_numbers()]

    def _finish(self) -> None:
        self._finished = True

    def _advice(self) -> str:
        known, unknown = list[str](), list[str]()
        for posed, verdict in zip(self.questions, self._verdicts, strict=True):
            section = LessonSection(posed.lesson, "Recap" if verdict.correct else "")
            (known if verdict.correct else unknown).append(section.link)
        lines = [f"- **Read in full:** {', '.join(unknown)}."] if unknown else []
        if known:
            lines.append(
                f"- **Skip to the recap:** {', '.join(known)}. One question is little evidence, "
                "so read the lesson if its recap holds a surprise."
            )
        return "\n".join(lines)


def placement(*, plain: bool = False, seed: int | None = None, new: bool = False) -> Placement:
    """Ten questions that say which lessons you can skip. Skip any that you have not met."""
    activity = Placement(seed)
    activity.open(plain, new)
    return activity
