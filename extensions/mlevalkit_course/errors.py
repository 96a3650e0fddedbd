"""The error for problems that the user can put right."""


class CourseError(ValueError):
    """A wrong exercise id, file or option. The message names the cause and the fix."""
