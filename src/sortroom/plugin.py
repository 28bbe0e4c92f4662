"""The plugin contract: four hooks, and the classes that they register.

Plugins run in worker processes, never in the daemon. One that raises, hangs or crashes costs only its
own findings.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import pluggy

from sortroom.config import Config, Section
from sortroom.configfile import plugin_settings
from sortroom.findings import Box, Finding
from sortroom.findings import Cutout as Cutout

if TYPE_CHECKING:
    import click

    from sortroom.imaging import Pixels
    from sortroom.pages import Scan
    from sortroom.senders import Lesson, Sample

hookspec = pluggy.HookspecMarker("sortroom")
hookimpl = pluggy.HookimplMarker("sortroom")


class Extension:
    """Made once per worker, with `settings` read from `settings.<name>` in config.yaml."""

    name: ClassVar[str]
    version: ClassVar[str] = "1"
    Settings: ClassVar[type[Section]] = Section

    def __init__(self, settings: Any, config: Config) -> None:
        self.settings = settings
        self.config = config

    @classmethod
    def settings_in(cls, config: Config) -> Any:
        """Its checked settings, also for a command or another extension that follows them."""
        return plugin_settings(cls.Settings, cls.name, config)


class Analyzer(Extension):
    """Turns a scan into findings. It changes nothing, so it may run twice, and on any machine."""

    provides: ClassVar[tuple[str, ...]] = ()
    """The keys of its findings, by which rules and other analyzers ask for it. By default, its name."""
    needs: ClassVar[tuple[str, ...]] = ()
    """Keys whose analyzers must run first. Their findings are in `scan.findings`."""
    before_filing: ClassVar[bool] = False
    """Whether it always runs before the move. Otherwise it does only when the decision needs it."""
    follows: ClassVar[tuple[str, ...]] = ()
    """Keys at the top of config.yaml on which its findings depend, besides its own settings."""
    reads_every_page: ClassVar[bool] = False
    """Whether it needs all of the text. Before filing, the workers then share a long scan's pages."""

    def analyze(self, scan: Scan) -> Iterable[Finding]:
        """Yield the findings."""
        return ()

    def draw(self, scan: Scan) -> Mapping[str, Pixels]:
        """Named pictures of its working, for `sortroom analyze --draw`."""
        return {}


class Router(Extension):
    """Chooses a department when no rule has."""

    needs: ClassVar[tuple[str, ...]] = ()
    """Keys of the findings that it reads."""

    def choose(self, findings: Sequence[Finding]) -> str | None:
        """A department, or None to leave the choice to the next router and then to the logo."""
        return None


class Action(Extension):
    """Acts on a document after it has been placed and indexed, and again after each move."""

    @property
    def wanted(self) -> bool:
        """Whether these settings give it anything to do."""
        return True

    def act(self, document: Mapping[str, Any]) -> None:
        """Called at least once, with what `sortroom show --json` prints. Raise to be called again later."""


@dataclass(frozen=True)
class Mark:
    """A stored finding, and where its document now lies. The file may have been taken away."""

    document: int
    path: Path
    finding: Finding


class LogoAnalyzer(Analyzer):
    """The analyzer that recognises senders. Teaching, discovery and logo search go through it."""

    provides = ("sender", "sender_suggestion", "logo")
    before_filing = True

    def load(self, samples: Sequence[Sample]) -> None:
        """Take over the taught samples. Called before the first scan and whenever they change."""

    def make_sample(self, scan: Scan, box: Box | None) -> Cutout:
        """Cut the logo out of a logo picture or a page. Raises SortroomError if there is none to use."""
        raise TypeError(f"{self.name} cannot be taught")

    def group(self, marks: Iterable[Mark]) -> list[list[Mark]]:
        """Groups of two or more documents with the same logo: largest first, clearest mark first."""
        return []

    def find(self, scan: Scan, box: Box | None, marks: Iterable[Mark]) -> list[tuple[int, float]]:
        """The documents that carry the logo shown in `scan`, best first, each with a score up to 1."""
        return []


class Learner(Analyzer):
    """An analyzer that learns from each scan whose sender a person has named."""

    groups_by: ClassVar[str | None] = None
    """The key of the stored findings that `group` is given."""

    def study(self, scan: Scan, box: Box | None) -> Any:
        """What to keep of the scan, in JSON's types, or None. `box` is where a person marked its logo."""
        return None

    def describe(self, knowledge: Any) -> list[str]:
        """What `study` has returned, in a few phrases for the desk."""
        return []

    def recall(self, lessons: Sequence[Lesson]) -> None:
        """Take over what it has kept. Called before the first scan and whenever that changes."""

    def group(self, marks: Iterable[Mark], alike: list[list[int]]) -> list[list[int]]:
        """Documents that seem to have one sender, given the groups in which logos have put them."""
        return alike


@hookspec
def sortroom_analyzers() -> Iterable[type[Analyzer]]:
    """Register analyzers. Called in each worker as it starts."""
    return ()


@hookspec
def sortroom_routers() -> Iterable[type[Router]]:
    """Register routers. Called in each worker as it starts."""
    return ()


@hookspec
def sortroom_actions() -> Iterable[type[Action]]:
    """Register actions. Called in each worker as it starts."""
    return ()


@hookspec
def sortroom_commands() -> Iterable[click.Command]:
    """Register commands. Called by the command line; `click.pass_obj` gives a loader of the config."""
    return ()
