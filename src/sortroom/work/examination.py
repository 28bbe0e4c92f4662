"""Running the analyzers on one open scan: each at most once, after those it needs."""

import errno
import json
import math
import zlib
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from pydantic import BaseModel

from sortroom.findings import DATE_KEYS, MAIL_KEYS, OBJECTION, PROBLEM, Box, Finding, standing
from sortroom.jobs import FAILED, READING, Job
from sortroom.names import require_folder_name
from sortroom.pages import Scan
from sortroom.plugin import Analyzer, Learner, LogoAnalyzer, Router
from sortroom.routing.decision import decide, destination
from sortroom.routing.evidence import PATTERN_SECONDS, Doubt, Evidence
from sortroom.words import storable
from sortroom.work import sharing
from sortroom.work.loading import describe
from sortroom.work.toolkit import Toolkit

DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.ESTALE)  # no analyzer's fault: the scan waits
PATTERN_PATIENCE = 3  # times the daemon's, which may run on a faster machine
MISSING = "missing"
"""The analyzer named in a problem with a key that no loaded analyzer provides."""


def plain(value: Any) -> Any:
    """In JSON's types. NumPy's numbers and arrays have `tolist`."""
    text = json.dumps(value, default=lambda odd: odd.tolist() if hasattr(odd, "tolist") else str(odd))
    return json.loads(text, parse_constant=lambda _: None)


def edition(author: Analyzer | Router) -> str:
    """Its version, with a checksum of the settings that it runs under, unless those are the defaults."""
    own = author.settings.model_dump(exclude_defaults=True) if isinstance(author.settings, BaseModel) else {}
    followed = {
        key: value for key in getattr(author, "follows", ()) if (value := getattr(author.config, key))
    }
    text = json.dumps(
        [own, followed],
        sort_keys=True,
        default=lambda odd: sorted(map(str, odd)) if isinstance(odd, Set) else str(odd),
    )
    return f"{author.version}+{zlib.crc32(text.encode()):08x}" if own or followed else str(author.version)


def _checked(finding: Finding, author: Analyzer | Router) -> Finding:
    """The finding in plain types only: the daemon must not need a plugin's imports to read it."""
    if not isinstance(finding, Finding):
        raise TypeError(f"expected a Finding, got {finding!r}")
    value, confidence = storable(str(finding.value)), float(finding.confidence)
    if not math.isfinite(confidence):
        raise ValueError(f"the confidence of {finding.key} is {confidence}")
    return Finding(
        storable(str(finding.key)),
        date.fromisoformat(value).isoformat() if finding.key in DATE_KEYS else value,
        confidence,
        None if finding.page is None else int(finding.page),
        None if finding.box is None else Box(*map(float, finding.box)),
        plain(dict(finding.details)),
        bytes(finding.data),
        author.name,
        str(author.version),
    )


@dataclass
class _Unread(BaseException):
    """No failure, so it passes the handlers around plugins and templates."""

    pages: tuple[int, ...]


class Examination:
    def __init__(self, toolkit: Toolkit, scan: Scan, job: Job) -> None:
        self._toolkit, self._scan, self._job = toolkit, scan, job
        self._seen: set[str] = set()
        self.ran: dict[str, str] = {}
        scan.findings[:] = job.known
        # Longer than the daemon waits: it must not get past a rule at which the findings stop.
        patience = PATTERN_PATIENCE * PATTERN_SECONDS
        self.evidence = Evidence(job.origin, scan.findings, toolkit.tree.current(), self.provide, patience)
        if job.decide:  # choices and complaints from an earlier decision are made anew
            for name in {f.analyzer for f in job.known if f.key == "department" or f.analyzer == MISSING}:
                if name not in toolkit.analyzers:
                    self._store(name, "", [])

    def run(self) -> tuple[int, ...]:
        """Returns the pages at which it stopped for other workers to read them, or none if it is done."""
        try:
            self._run()
        except _Unread as stop:
            return stop.pages
        return ()

    def _run(self) -> None:
        for analyzer in self._toolkit.analyzers.values():
            if self._job.complete or analyzer.before_filing or analyzer.name in self._job.done:
                self._analyze(analyzer)
        for key in self._job.wanted:
            self.provide(key)
        if self._job.decide:  # for what it pulls in; the daemon decides again from the findings
            config = self._toolkit.config
            destination(decide(self.evidence, config), self.evidence, config)

    def provide(self, key: str) -> None:
        providers = [a for a in self._toolkit.analyzers.values() if key in self._toolkit.keys_of(a)]
        for analyzer in providers:
            self._analyze(analyzer)
        if key == "department":
            for router in self._toolkit.routers.values():
                if not self._scan.best("department"):
                    self._route(router)
            if not self._scan.best("department") and self._toolkit.lost_routers:
                self._lacks(key, self._toolkit.lost_routers)
        elif not providers and key not in (*self._toolkit.switched_off, *MAIL_KEYS):
            self._lacks(key, [f"no analyzer provides `{key}`", *self._toolkit.broken])

    def _lacks(self, key: str, reasons: list[str]) -> None:
        if key not in self._seen:
            self._seen.add(key)
            self._scan.findings.append(
                Finding(PROBLEM, "; ".join(reasons), details={"keys": [key]}, analyzer=MISSING)
            )
            self.ran[MISSING] = ""

    def _analyze(self, analyzer: Analyzer) -> None:
        if f"analyzer {analyzer.name}" in self._seen:
            return
        self._seen.add(f"analyzer {analyzer.name}")
        for key in analyzer.needs:
            self.provide(key)
        if self._is_current(analyzer):
            return
        if analyzer.reads_every_page and (pages := sharing.unread(self._scan, self._job)):
            raise _Unread(pages)
        self._attempt(analyzer, self._toolkit.keys_of(analyzer), lambda: self._findings_of(analyzer))

    def _is_current(self, analyzer: Analyzer) -> bool:
        before, now = (
            [(f.key, f.value) for f in each if f.key in analyzer.needs]
            for each in (self._job.known, self._scan.findings)
        )
        return (
            self._job.done.get(analyzer.name) in (edition(analyzer), FAILED)
            and sorted(before) == sorted(now)
            and not (
                self._job.recheck
                and isinstance(analyzer, LogoAnalyzer | Learner)
                and "sender" in analyzer.provides
            )
        )

    def _findings_of(self, analyzer: Analyzer) -> Iterable[Finding]:
        self._toolkit.brief(analyzer)
        for finding in analyzer.analyze(self._scan) or ():
            if getattr(finding, "key", None) in ("sender", "sender_suggestion", OBJECTION):
                finding = replace(finding, value=self.evidence.directory.spelled(str(finding.value)))
            yield finding

    def _route(self, router: Router) -> None:
        def choice() -> list[Finding]:
            department = router.choose(tuple(standing(self._scan.findings)))
            return [Finding("department", require_folder_name(department))] if department else []

        if f"router {router.name}" not in self._seen:
            self._seen.add(f"router {router.name}")
            for key in router.needs:
                self.provide(key)
            self._attempt(router, ("department",), choice)

    def _attempt(
        self, author: Analyzer | Router, keys: tuple[str, ...], work: Callable[[], Iterable[Finding]]
    ) -> None:
        self._store(author.name, "", [])
        step = f"analyzer {author.name}"
        self._toolkit.step(step)
        self._scan.on_page = lambda number: self._toolkit.step(step)
        try:
            if author.name in self._job.skip:
                raise Doubt(self._job.skip[author.name])
            for key in author.needs:
                self.evidence.values(key)
            self._store(author.name, edition(author), [_checked(finding, author) for finding in work()])
        except (Exception, SystemExit) as error:
            if isinstance(error, OSError) and error.errno in DISK_FAULTS:
                raise
            reason = storable(
                f"{author.name} failed: {error if isinstance(error, Doubt) else describe(error)}"
            )
            self._store(
                author.name,
                FAILED,
                [Finding(PROBLEM, reason, details={"keys": [*keys]}, analyzer=author.name)],
            )
        self._toolkit.step(READING)

    def _store(self, name: str, version: str, findings: list[Finding]) -> None:
        self._scan.findings[:] = [f for f in self._scan.findings if f.analyzer != name] + findings
        self.ran[name] = version
