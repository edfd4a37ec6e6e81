"""What a row of a record says about the code and the machine that made it."""

import os
import platform
import subprocess
import sys
from functools import cache
from pathlib import Path

from ifkit._base.logs import backend
from ifkit.studies import machine
from ifkit.studies.records import abbreviate


@cache
def commit() -> str:
    """Name the checkout's commit, as it was when this process first asked."""
    checkout = Path(__file__).parents[2]
    if not (checkout / ".git").exists():
        return "installed"

    def git(*words: str) -> str:
        command = ["git", "--no-optional-locks", *words]
        return subprocess.check_output(command, cwd=checkout, text=True).strip()

    try:
        changed = git("status", "--porcelain", "--untracked-files=no", "ifkit")
        return abbreviate(git("rev-parse", "HEAD")) + ("+changes" if changed else "")
    except OSError, subprocess.CalledProcessError:
        return "unknown"


def versions() -> str:
    """List the versions of Python and of the frameworks that have been loaded."""
    names = ("ifkit", "keras", backend(), "numpy")
    loaded = [f"{n} {sys.modules[n].__version__}" for n in names if n in sys.modules]
    return "; ".join([f"python {platform.python_version()}", *loaded])


def hardware() -> str:
    """Name the processor, its number of cores and any GPUs."""
    name = machine.processor().get("brand_raw", platform.machine())
    return "; ".join([name, f"{os.cpu_count()} cores", *machine.gpus()])
