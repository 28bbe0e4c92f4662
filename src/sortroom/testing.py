"""Run analyzers on a file with no daemon."""

from pathlib import Path
from typing import Any

from sortroom import senders
from sortroom.config import Config
from sortroom.findings import Finding
from sortroom.pages import open_scan
from sortroom.plugin import Analyzer, LogoAnalyzer


def analyze(
    analyzer: type[Analyzer],
    path: str | Path,
    *,
    settings: dict[str, Any] | None = None,
    config: Config | None = None,
) -> list[Finding]:
    config = config or Config()
    made = analyzer(analyzer.Settings.model_validate(settings or {}), config)
    if isinstance(made, LogoAnalyzer):
        made.load(senders.samples(config.logos))
    with open_scan(path, config) as scan:
        return list(made.analyze(scan))
