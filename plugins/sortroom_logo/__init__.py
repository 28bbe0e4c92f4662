"""Recognises the sender by its logo. docs/logo-method.md explains how.

The command line imports this module as it starts, so the image libraries load only inside the methods.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from sortroom import Analyzer, Box, Finding, Section, hookimpl
from sortroom.plugin import Cutout, LogoAnalyzer, Mark

if TYPE_CHECKING:
    from sortroom import Sample, Scan
    from sortroom_logo.methods import DefaultMethod


class LogoSettings(Section):
    method: Literal["default", "paper"] = "default"


class Logos(LogoAnalyzer):
    name = "logo"
    Settings = LogoSettings

    @cached_property
    def _method(self) -> DefaultMethod:
        from sortroom_logo.methods import ClassifierMethod, DefaultMethod

        method = ClassifierMethod if self.settings.method == "paper" else DefaultMethod
        return method(self.config.cache / "logo")

    def load(self, samples: Sequence[Sample]) -> None:
        self._method.load(samples)

    def analyze(self, scan: Scan) -> Iterable[Finding]:
        from sortroom_logo.report import findings

        return findings(scan, self._method, self.config.logos)

    def make_sample(self, scan: Scan, box: Box | None) -> Cutout:
        from sortroom_logo.teaching import as_png, cut_sample, taught_as

        rgb, box = cut_sample(scan, box)
        return Cutout(as_png(rgb), box, taught_as(rgb, self._method.gallery))

    def group(self, marks: Iterable[Mark]) -> list[list[Mark]]:
        from sortroom_logo.retrieval import group

        return group(marks)

    def find(self, scan: Scan, box: Box | None, marks: Iterable[Mark]) -> list[tuple[int, float]]:
        from sortroom import open_scan
        from sortroom_logo.retrieval import find
        from sortroom_logo.teaching import cut_sample

        return find(cut_sample(scan, box)[0], marks, lambda path: open_scan(path, self.config))


@hookimpl
def sortroom_analyzers() -> list[type[Analyzer]]:
    return [Logos]
