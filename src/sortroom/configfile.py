"""Reading config.yaml, with errors that name the file, the key and the fix."""

import difflib
import os
from collections.abc import Hashable, Mapping
from itertools import permutations
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError

from sortroom.config import Condition, Config, When
from sortroom.errors import ConfigError


class _Loader(yaml.SafeLoader):
    """Leaves values as typed for pydantic: YAML would turn `0640`, `no` and `1.10` into other things."""

    yaml_implicit_resolvers = {  # noqa: RUF012 - PyYAML's own class attribute
        first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self.buffer = self.buffer.replace("\N{NO-BREAK SPACE}", " ")  # as in text copied from a web page

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        names = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in names[:position]:
                raise yaml.MarkedYAMLError(
                    problem=f"`{key.value}` is given twice", problem_mark=key.start_mark
                )
        return super().construct_mapping(node, deep)


def load(path: str | Path = "config.yaml", *, context: str | None = None) -> Config:
    """Read and check a config file, or the one in a folder. `context` may be `config.ONLY_ASKING`."""
    path = Path(os.path.abspath(path))
    path = path / "config.yaml" if path.is_dir() else path
    values = _parse(path)
    if "root" in values:
        raise ConfigError(f"{path}: root: unknown key. Relative paths start at the config file.")
    config = validate(Config, values, str(path), context=context).at(path.parent)
    _check_folders(config, path)
    return config


def _parse(path: Path) -> dict[str, Any]:
    try:
        values = yaml.load(path.read_bytes(), _Loader)
    except FileNotFoundError:
        raise ConfigError(f"{path} does not exist. Run `sortroom init`, or name one with --config.") from None
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f" line {error.problem_mark.line + 1}:" if error.problem_mark else ""
        hint = (
            "Write `key: value`, indent with spaces, and put single quotes around a value with { : # or \\."
        )
        raise ConfigError(f"{path}:{line} {error.problem}. {hint}") from None
    except yaml.YAMLError:
        raise ConfigError(f"{path} is not UTF-8 text. Save it again with that encoding.") from None
    if values is not None and not isinstance(values, dict):
        raise ConfigError(f"{path}: expected lines of `key: value`, with a space after the colon.")
    return dict(_without_blanks(values or {}))


def _without_blanks(values: Any) -> Any:
    """A key with nothing after it keeps its default. In a rule that would drop a condition, so it stays."""
    if not isinstance(values, dict):
        return values
    return {key: _without_blanks(value) for key, value in values.items() if value is not None}


def validate[Model: BaseModel](
    model: type[Model], values: Mapping[str, Any], file: str, *prefix: str, context: str | None = None
) -> Model:
    try:
        return model.model_validate(values, context=context)
    except ValidationError as invalid:
        lines = []
        for error in invalid.errors():
            if error["type"] == "too_short" and error["input"]:
                continue  # only says that an entry reported above was left out
            key = ".".join(
                str(part + 1 if isinstance(part, int) else part) for part in (*prefix, *error["loc"])
            )
            message = error["msg"].removeprefix("Value error, ")
            if error["type"] == "extra_forbidden":
                message = "unknown key. " + suggest(str(error["loc"][-1]), _keys_at(model, error["loc"][:-1]))
            elif isinstance(error["input"], str) and error["type"] != "value_error" and "broker" not in key:
                message += f", not {error['input']!r}"
            lines.append(f"{file}: {key}: {message}")
        raise ConfigError("\n".join(lines)) from None


def plugin_settings[Model: BaseModel](model: type[Model], name: str, config: Config) -> Model:
    """`settings.<name>`, checked, and without the switch that every plugin has."""
    values = {key: value for key, value in config.settings.get(name, {}).items() if key != "enabled"}
    return validate(model, values, "config.yaml", "settings", name)


def suggest(wrong: str, known: list[str]) -> str:
    close = difflib.get_close_matches(wrong.lower(), known, 1)
    return f"Did you mean `{close[0]}`?" if close else f"Known: {', '.join(known) or 'none'}."


def _keys_at(model: type[BaseModel], location: tuple[int | str, ...]) -> list[str]:
    for part in location:
        if model is When and isinstance(part, str) and part not in ("not", "any"):
            model = Condition
        elif part in model.model_fields:
            model = _section_in(model.model_fields[str(part)].annotation) or model
    return [key for key in model.model_fields if key != "root"]


def _section_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_section_in, get_args(annotation))), None)


def _check_folders(config: Config, file: Path) -> None:
    inboxes = [inbox.path.resolve() for inbox in config.inbox]
    others = {key: getattr(config, key).resolve() for key in (*config.folders, "plugins")}
    own = {"the config file": file.parent, "database": config.database_file}
    for inbox in inboxes:
        for key, folder in (others | {key: path.resolve() for key, path in own.items() if path}).items():
            if folder.is_relative_to(inbox):
                raise ConfigError(f"{file}: {key} lies inside the inbox {inbox}. Move one of them.")
            if key in others and inbox.is_relative_to(folder):
                raise ConfigError(f"{file}: the inbox {inbox} lies inside {key}. Move one of them.")
    if copies := others.pop("searchable", None):
        for key, folder in others.items():
            if copies.is_relative_to(folder) or folder.is_relative_to(copies):
                raise ConfigError(f"{file}: searchable and {key} overlap. Give the copies their own folder.")
    for inner, outer in permutations(inboxes, 2):
        if inner.is_relative_to(outer):
            raise ConfigError(
                f"{file}: inbox: {inner} lies inside {outer}, which is watched with its subfolders."
            )
    names = [inbox.name for inbox in config.inbox]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ConfigError(f"{file}: inbox: two are called {twice[0]!r}. Give each a `path` and a `name`.")
