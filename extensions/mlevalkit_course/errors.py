"""The error for problems that the user can put right."""


class CourseError(ValueError):
    """A wrong exercise id, file or option. The message names the cause and the fix."""


def refuse_newer(what: str, version: int, newest_known: int) -> None:
    if version > newest_known:
        raise CourseError(
            f"{what} has format version {version}, and this mlevalkit reads up to "
            f"{newest_known}. Upgrade mlevalkit."
        )
