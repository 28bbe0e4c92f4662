"""Run an analyzer on a file with no daemon, for a plugin's tests."""

from pathlib import Path
from typing import Any

from sortroom.config import Config
from sortroom.findings import Finding
from sortroom.jobs import Job
from sortroom.pages import open_scan
from sortroom.plugin import Analyzer, Learner, LogoAnalyzer
from sortroom.routing.evidence import Evidence, Origin
from sortroom.senders import Syllabus, read
from sortroom.work.examination import Examination
from sortroom.work.toolkit import Toolkit


def analyze(
    analyzer: type[Analyzer],
    path: str | Path,
    *,
    settings: dict[str, Any] | None = None,
    config: Config | None = None,
) -> list[Finding]:
    """The analyzer's findings, after the installed analyzers that it needs. Its errors are raised."""
    config = config or Config()
    if settings:  # by way of the config, where other analyzers and the pages look for them
        config = config.model_copy(update={"settings": {**config.settings, analyzer.name: settings}})
    made = analyzer(analyzer.settings_in(config), config)
    if isinstance(made, LogoAnalyzer):
        made.load(Syllabus(read(config.logos)).samples)
    if isinstance(made, Learner):
        made.recall(Syllabus(read(config.logos)).lessons(made.name))
    with open_scan(path, config) as scan:
        if made.needs:
            job = Job(str(path), Origin(Path(path).name))
            evidence: Evidence = Examination(Toolkit(config, {}, lambda step: None), scan, job).evidence
            for key in made.needs:
                evidence.values(key)
        return list(made.analyze(scan))
