"""The loaded plugins of one worker, each with its checked settings."""

from collections.abc import Callable, Mapping
from typing import Any

from sortroom import senders, templates
from sortroom.config import Config, Section
from sortroom.configfile import suggest, validate
from sortroom.errors import ConfigError, SortroomError
from sortroom.findings import ARRIVAL, MAIL_KEYS, ORIGIN_KEYS, PERSON
from sortroom.jobs import READING, PluginReport
from sortroom.plugin import Action, Analyzer, Extension, Learner, LogoAnalyzer, Router
from sortroom.routing import rules
from sortroom.work import loading


class _Switch(Section):
    enabled: bool = True


class Toolkit:
    def __init__(self, config: Config, skip: Mapping[str, str], step: Callable[[str], None]) -> None:
        """`step` is told which plugin is about to run, so that a crash or a hang can be put down to it."""
        self.config, self.step = config, step
        self.analyzers: dict[str, Analyzer] = {}
        self.routers: dict[str, Router] = {}
        self.actions: dict[str, Action] = {}
        self._syllabus = senders.Syllabus(senders.Directory())
        self._briefed: dict[str, senders.Syllabus] = {}
        self.tree = senders.Tree(config.logos)
        self.switched_off: set[str] = set()
        """The keys of the analyzers that the settings switch off."""
        self.broken: list[str] = []
        self.lost_routers: list[str] = []
        """Of `broken`, those that would have had a say in the department."""
        self._names: set[str] = set()
        self.reports = [
            self._adopt(p) for p in loading.load(config.plugins, skip, lambda n: step(f"plugin {n}"))
        ]
        step(READING)

    def _adopt(self, loaded: loading.Loaded) -> PluginReport:
        report = self._enlist(loaded)
        if report.problem:
            self.broken.append(f"the plugin {report.name} did not load: {report.problem}")
            self.lost_routers += self.broken[-1:] if loaded.mentions("sortroom_routers") else []
        return report

    def _enlist(self, loaded: loading.Loaded) -> PluginReport:
        try:
            analyzers, routers, actions = (self._make(loaded.registered[k]) for k in loading.KINDS[:3])
            actions = {name: action for name, action in actions.items() if action.wanted}
        except ConfigError:
            raise
        except Exception as error:
            return PluginReport(loaded.name, loaded.source, loading.describe(error))
        self.analyzers |= analyzers
        self.routers |= routers
        self.actions |= actions
        commands = tuple(command.name for command in loaded.registered["commands"])
        return PluginReport(
            loaded.name, loaded.source, loaded.problem, (*analyzers,), (*routers,), (*actions,), commands
        )

    def _make(self, classes: list[type[Extension]]) -> dict[str, Any]:
        made = {}
        for each in classes:
            if each.name in self._names or each.name in (PERSON, ARRIVAL):
                raise ValueError(f"the name {each.name!r} is already in use")
            self._names.add(each.name)
            switch = {"enabled": self.config.settings.get(each.name, {}).get("enabled", True)}
            if validate(_Switch, switch, "config.yaml", "settings", each.name).enabled:
                made[each.name] = each(each.settings_in(self.config), self.config)
            elif issubclass(each, Analyzer):
                self.switched_off.update(self.keys_of(each))
        return made

    def check_config(self) -> None:
        """Raise ConfigError for a name that no plugin knows, unless a broken plugin may be the one."""
        if self.broken:
            return
        for name in self.config.settings.keys() - self._names:
            raise ConfigError(
                f"config.yaml: settings.{name}: unknown plugin. {suggest(name, sorted(self._names))}"
            )
        known = sorted({*MAIL_KEYS, *(key for each in self.analyzers.values() for key in self.keys_of(each))})
        asked = {"path": templates.finding_keys(self.config.path)}
        for number, rule in enumerate(self.config.rules, 1):
            asked[f"rules.{number}.when"] = rules.finding_keys(rule)
            asked[f"rules.{number}.path"] = templates.finding_keys(rule.path or "")
        for place, keys in asked.items():
            for key in keys.difference(known):
                hint = suggest(key, [*known, "words", *ORIGIN_KEYS])
                raise ConfigError(f"config.yaml: {place}: no analyzer provides `{key}`. {hint}")

    @staticmethod
    def keys_of(analyzer: Analyzer | type[Analyzer]) -> tuple[str, ...]:
        return tuple(analyzer.provides) or (analyzer.name,)

    def logo(self) -> LogoAnalyzer:
        """The analyzer that recognises senders, with the samples as they are now."""
        analyzer = next((a for a in self.analyzers.values() if isinstance(a, LogoAnalyzer)), None)
        if analyzer is None:
            raise SortroomError("No logo analyzer is loaded. `sortroom plugins` says why.")
        self.brief(analyzer)
        return analyzer

    def learners(self) -> list[Learner]:
        return [analyzer for analyzer in self.analyzers.values() if isinstance(analyzer, Learner)]

    def brief(self, analyzer: Analyzer) -> None:
        """Give an analyzer that can be taught the samples or the lessons as they are now."""
        if not isinstance(analyzer, LogoAnalyzer | Learner):
            return
        directory, before = self.tree.current(), self._briefed.get(analyzer.name)
        if before and before.directory.fingerprint == directory.fingerprint:
            return
        self.step(f"loading {analyzer.name}")
        if self._syllabus.directory.fingerprint != directory.fingerprint:
            self._syllabus = senders.Syllabus(directory, self._syllabus)
        if isinstance(analyzer, Learner):
            analyzer.recall(self._syllabus.lessons(analyzer.name))
        elif not before or before.samples != self._syllabus.samples:
            analyzer.load(self._syllabus.samples)
        self._briefed[analyzer.name] = self._syllabus
        self.step(f"analyzer {analyzer.name}")
