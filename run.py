"""Set up the course in .venv, when that is missing or out of date, and run one job.

    python run.py lab         open the lessons; your copies are kept in work/
    python run.py test        run every test and notebook
    python run.py projector   show one lesson's widget in large type, as in: projector 04
    python run.py slides      build the lectures, and a deck for each lesson
    python run.py site        build a static site; for your own course, add --from DIR
    python run.py lint        check style and types
    python run.py bench       measure speed beside scikit-learn

Further arguments go to the job, as in: python run.py lab --port 9000
"""

import ast
import hashlib
import os
import platform
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BASIC, FULL = "requirements.txt", "requirements-dev.txt"
PYTHONS = "3.11 to 3.15"
INSTALLER = "uv>=0.13"  # it installs the same pins as pip, in a fraction of the time
PIP_SETTINGS_FOR_UV = {
    "index-url": "UV_INDEX_URL",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "find-links": "UV_FIND_LINKS",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
    "client-cert": "SSL_CLIENT_CERT",
    "proxy": "ALL_PROXY",
    "keyring-provider": "UV_KEYRING_PROVIDER",
}
CAUSES = {  # what pip prints, and what to say. Offline it finds no wheel either, so order counts
    "No space left|Disk quota|not enough space": "the disk is full. Free 2 GB",
    "Permission denied|Access is denied|Read-only file": (
        "a file could not be written. Close JupyterLab, and check that this folder is yours"
    ),
    "SSLError|CERTIFICATE_VERIFY_FAILED": (
        "the package index's certificate is not trusted. Name your network's own in PIP_CERT"
    ),
    "connection broken|ConnectionError|ProxyError|timed out|HTTP error": (
        "the package index could not be reached. Check the network and any proxy"
    ),
    r"from versions: none": (
        "the package index offers no wheel of {missing}, in any version, for {python}. "
        "Check the index in `pip config list`, and that this is a 64-bit Python {pythons}"
    ),
    "No matching distribution": (
        "{missing} has no wheel for {python}. Delete .venv, and use a 64-bit Python {pythons}"
    ),
}
SLOW_IMPORTS = "import matplotlib.pyplot, pandas, sklearn.linear_model, ipykernel.kernelapp"
JOBS = {  # the pinned versions that a job needs, then the module to run and its arguments
    "lab": (BASIC, "mlevalkit lab work"),
    # In their own order the browser's long tests come first, so no core waits at the end.
    "test": (FULL, "pytest -n auto --maxprocesses 4 --dist loadscope --no-loadscope-reorder"),
    "projector": (BASIC, "mlevalkit projector"),
    "slides": (FULL, "mlevalkit slides --lessons"),
    "site": (FULL, "mlevalkit site"),
    "lint": (FULL, "tools.checks.lint"),
    "bench": (FULL, "benchmarks"),
}


def fingerprint(pins: str) -> str:
    """Changes when the pins or the package's metadata do, or when this folder is moved."""
    files = b"".join((ROOT / name).read_bytes() for name in (pins, "pyproject.toml"))
    return hashlib.sha256(files + os.fsencode(ROOT)).hexdigest()


def has_pip() -> bool:
    try:
        check = subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True)
    except OSError:
        return False
    return check.returncode == 0


def set_up(pins: str) -> None:
    stamp = VENV / f"{pins}.installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text("ascii") == fingerprint(pins):
        return
    if not has_pip():
        print("Making a private Python in .venv ...", flush=True)
        try:
            venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)
        except subprocess.CalledProcessError:
            sys.exit("This Python cannot make a .venv. On Debian or Ubuntu, install python3-venv.")
    print("Installing the course's libraries. This happens once ...", flush=True)
    wheels = "--only-binary=:all:"  # a build takes minutes, and needs a compiler
    wanted = [wheels, "--no-binary=mlevalkit", "--no-deps", "-r", pins, "-e", "."]
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    uv = [str(PYTHON), "-m", "uv", "pip", "install", "--quiet", "--python", str(PYTHON)]
    settings = pip_settings()
    uv_failed = (
        "no-index" in settings  # a folder of wheels is quick enough for pip
        or subprocess.call([*pip, "--quiet", "--retries=1", wheels, INSTALLER], cwd=ROOT)
        or subprocess.call([*uv, *wanted], cwd=ROOT, env=environment_for_uv(settings))
    )
    if uv_failed:
        done = subprocess.run([*pip, *wanted], cwd=ROOT, stderr=subprocess.PIPE)
        if done.returncode:
            errors = done.stderr.decode(errors="replace")
            sys.exit(f"{errors}\nInstalling failed: {cause_of(errors)}. Then run this again.")
    stamp.write_text(fingerprint(pins), "ascii")
    warm_up()


def cause_of(errors: str) -> str:
    """Why pip failed, and what to do about it."""
    cause = next((text for sign, text in CAUSES.items() if re.search(sign, errors)), None)
    if cause is None:
        return "pip's message is above. Do what it says, or delete .venv"
    missing = re.search(r"satisfies the requirement ([^\s;]+)", errors)
    version = subprocess.check_output([PYTHON, "--version"], text=True).strip()
    python = f"{version} on {platform.system()} {platform.machine()}"
    return cause.format(missing=missing[1] if missing else "a pin", python=python, pythons=PYTHONS)


def pip_settings() -> "dict[str, str]":
    """What pip would use for an install, from its files and the environment."""
    listing = subprocess.run(
        [PYTHON, "-m", "pip", "config", "list"], capture_output=True, text=True
    )
    pairs = dict(line.split("=", 1) for line in listing.stdout.splitlines() if "=" in line)
    return {
        name.partition(".")[2]: str(ast.literal_eval(value))
        for section in ("global.", "install.", ":env:.")  # a later one wins
        for name, value in pairs.items()
        if name.startswith(section)
    }


def environment_for_uv(settings: "dict[str, str]") -> "dict[str, str]":
    """uv reads none of pip's settings, and must not go round a mirror that the user has set."""
    ours = {"UV_INDEX_STRATEGY": "unsafe-best-match", "UV_SYSTEM_CERTS": "true"}  # as pip does
    for name, variable in PIP_SETTINGS_FOR_UV.items():
        if value := settings.get(name):
            separator = {"find-links": ",", "extra-index-url": " ", "trusted-host": " "}.get(name)
            ours[variable] = separator.join(value.split()) if separator else value
    return {**os.environ, **ours}


def warm_up() -> None:
    """A library's first import is slow, so do it on another core while JupyterLab starts."""
    quiet = subprocess.DEVNULL
    subprocess.Popen([PYTHON, "-c", SLOW_IMPORTS], stdout=quiet, stderr=quiet)


def main(arguments: "list[str]") -> int:
    if not arguments or arguments[0] not in JOBS:
        print(__doc__)
        return 0 if arguments in ([], ["-h"], ["--help"]) else 2
    if sys.version_info < (3, 11):  # noqa: UP036  (this is the file that an old Python meets)
        sys.exit(f"The course needs Python {PYTHONS}, not {sys.version.split()[0]}.")
    pins, job = JOBS[arguments[0]]
    # uv leaves compiling to the first import. If that is not kept, every kernel does it again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    set_up(pins)
    command = [str(PYTHON), "-m", *job.split()]
    if arguments[0] in ("slides", "site"):  # their paths start from where the command was typed
        command += [
            "-o",
            str(ROOT / "build" / arguments[0]),
        ]  # a later -o wins
    else:
        os.chdir(ROOT)
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    command += arguments[1:]
    if os.name != "nt":
        os.execv(PYTHON, command)  # so that Ctrl+C and kill reach the job itself
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
