"""Finding and importing plugins, one by one, so that a broken one costs only itself."""

import importlib.util
import os
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from sortroom import plugin

KINDS = ("analyzers", "routers", "actions", "commands")


@dataclass(frozen=True)
class Loaded:
    name: str
    source: str
    file: Path | None
    problem: str | None = None
    registered: dict[str, list[Any]] = field(default_factory=lambda: {kind: [] for kind in KINDS})

    def mentions(self, hook: str) -> bool:
        """All that can be learnt about a plugin that will not import."""
        return bool(self.file and os.access(self.file, os.R_OK) and hook.encode() in self.file.read_bytes())


def describe(error: BaseException) -> str:
    """One line: the error and the place that raised it."""
    frames = [] if isinstance(error, SyntaxError) else traceback.extract_tb(error.__traceback__)
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


def drop_ins(folder: Path) -> list[Path]:
    return [p for p in sorted(folder.glob("*.py")) if not p.name.startswith((".", "_", "test_", "conftest"))]


def _import_file(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"sortroom_drop_in_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _file_of(module: str) -> Path | None:
    """Found without importing anything."""
    top, *rest = module.split(".")
    spec = importlib.util.find_spec(top)
    if not (spec and spec.origin):
        return None
    below = Path(spec.origin).parent.joinpath(*rest)
    return (
        next(filter(Path.is_file, (below.with_suffix(".py"), below / "__init__.py")), None)
        if rest
        else Path(spec.origin)
    )


def _candidates(folder: Path | None) -> Iterator[tuple[Loaded, Callable[[], object]]]:
    for point in sorted(entry_points(group="sortroom"), key=lambda point: point.name):
        source = f"{point.dist.name} {point.dist.version}" if point.dist else point.value
        yield Loaded(point.name, source, _file_of(point.module)), point.load
    for path in drop_ins(folder) if folder else ():
        yield Loaded(path.name, str(path), path), partial(_import_file, path)


def _registered(module: object) -> dict[str, list[Any]]:
    hooks = pluggy.PluginManager("sortroom")
    hooks.add_hookspecs(plugin)
    hooks.register(module)
    hooks.check_pending()
    found = {
        kind: [item for items in getattr(hooks.hook, f"sortroom_{kind}")() for item in items]
        for kind in KINDS
    }
    for kind, base in (
        ("analyzers", plugin.Analyzer),
        ("routers", plugin.Router),
        ("actions", plugin.Action),
    ):
        for item in found[kind]:
            if not (isinstance(item, type) and issubclass(item, base) and getattr(item, "name", None)):
                raise TypeError(
                    f"sortroom_{kind} must return subclasses of {base.__name__} that have a `name`"
                )
            for keys in ("provides", "needs"):
                if isinstance(getattr(item, keys, ()), str):
                    raise TypeError(f"{item.__name__}.{keys} must be a tuple: add a comma")
    if not any(found.values()):
        raise TypeError("it registers nothing: mark a function `sortroom_analyzers` with @hookimpl")
    return found


def load(
    folder: Path | None, skip: Mapping[str, str], on_plugin: Callable[[str], None] = lambda name: None
) -> Iterator[Loaded]:
    """Installed plugins, then drop-ins. Those in `skip` are reported with the reason given there."""
    for found, do_import in _candidates(folder):
        if found.name in skip:
            yield replace(found, problem=skip[found.name])
            continue
        on_plugin(found.name)
        try:
            yield replace(found, registered=_registered(do_import()))
        except (Exception, SystemExit) as error:
            yield replace(found, problem=describe(error))
