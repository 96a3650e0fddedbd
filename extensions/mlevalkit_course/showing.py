"""Putting words before a learner, in a notebook or at a plain prompt."""

import re
import sys
import textwrap

LINE_WIDTH = 88
_BOLD = {True: "\x1b[1;32m{}\x1b[0m", False: "\x1b[1;31m{}\x1b[0m"}  # green and red
# Code, or a formula by Pandoc's rule, which our pages follow too; or else a lone sign.
_DOLLAR = re.compile(
    r"(?s)(```.*?```|`[^`]*`|\$\$.+?\$\$|(?<![\\\d])\$(?!\s)[^$]+(?<![\s\\])\$(?!\d))|\\?\$"
)


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


def wrap(text: str) -> str:
    """Break long lines, except the indented ones, which hold code and data."""
    lines = text.splitlines()
    return "\n".join(
        line if line.startswith(" ") else textwrap.fill(line, LINE_WIDTH, break_on_hyphens=False)
        for line in lines
    )


def say(text: str) -> None:
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))  # not every console has a tick


def tick_or_cross(correct: bool) -> str:
    return "✓" if correct else "✗"


def coloured(text: str, correct: bool) -> str:
    return _BOLD[correct].format(text) if in_notebook() else text


def without_course_links(text: str) -> str:
    """For a notebook that travels alone: a link to a neighbouring folder keeps only its words."""
    return re.sub(r"\[([^\]]+)\]\(\.\./[^)]*\)", r"\1", text)


def for_notebook(markdown: str) -> str:
    """Jupyter takes any two dollar signs for a formula. Each that is a price gets an element."""
    return _DOLLAR.sub(lambda found: found[1] or "<span>&#36;</span>", markdown)


def as_plain_text(markdown: str) -> str:
    return re.sub(
        r"!?\[([^\]]+)\]\([^)]*\)|</?(?:details|summary)>", lambda m: m[1] or "", markdown
    )


def show_markdown(markdown: str) -> None:
    if in_notebook():
        from IPython.display import display

        bundle = {"text/markdown": for_notebook(markdown), "text/plain": as_plain_text(markdown)}
        display(bundle, raw=True)  # type: ignore[no-untyped-call]
    else:
        say(as_plain_text(markdown))


def as_markdown(message: str) -> str:
    """A verdict's words, which may quote the learner, with nothing in them taken as markup."""
    paragraphs = []
    for indented, line in re.findall(r"(?m)((?:^ .*\n?)+)|(^.+)", message):
        if indented:
            paragraphs.append(textwrap.indent(textwrap.dedent(indented).rstrip(), "    "))
        else:
            parts = re.split(r"(`[^`]+`)", line)
            parts[::2] = [re.sub(r"[\\*_<>\[\]$&`#|]", _entity, part) for part in parts[::2]]
            paragraphs.append("".join(parts))
    return "\n\n".join(paragraphs)


def _entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def fenced(code: str) -> str:
    return code and f"```python\n{code}\n```"


def option_list(options: dict[str, str]) -> str:
    return "\n".join(f"- **({letter})** {text}" for letter, text in options.items())
