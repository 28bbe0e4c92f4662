"""Finding the languages of the system's Tesseract."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path


@cache
def language_folder() -> Path | None:
    """Where Tesseract keeps its languages, or None if it is not installed."""
    if not shutil.which("tesseract"):
        return None
    # Its complaint about a missing language is the one place where every version names the folder.
    asking = ["tesseract", "-", "-", "-l", "none"]
    complaint = subprocess.run(asking, stdin=subprocess.DEVNULL, capture_output=True, text=True).stderr
    named = re.search(r"data file (.+)/none\.traineddata", complaint)
    return Path(named[1]).absolute() if named else None


def require(languages: str) -> None:
    """Raise ValueError if Tesseract is installed without one of these, given as in `eng+deu`."""
    if folder := language_folder():
        files = folder.rglob("*.traineddata")
        installed = sorted(str(file.relative_to(folder).with_suffix("")) for file in files)
        for language in set(languages.split("+")).difference(installed):
            raise ValueError(f"Tesseract has {', '.join(installed)}, but no `{language}`. Install it")
