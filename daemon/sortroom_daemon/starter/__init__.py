"""Files that Sortroom writes to get a user started: a config, a plugin and a service unit."""

import getpass
import json
import os
import re
from importlib import resources
from pathlib import Path

from jinja2 import Template

from sortroom import configfile
from sortroom.config import Config
from sortroom.errors import SortroomError
from sortroom.index import Index
from sortroom_daemon.service.running import make_folders


def _text(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="utf-8")


def _filled(template: str, **values: object) -> str:
    return str(
        Template(_text(f"{template}.jinja"), keep_trailing_newline=True, trim_blocks=True).render(values)
    )


def locale_date_order() -> str | None:
    """None where the locale names no country: a server's C or C.UTF-8 says nothing about its mail."""
    from babel import Locale, UnknownLocaleError

    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_TIME", "LANG"))), "")
    try:
        locale = Locale.parse(re.split("[.@]", name)[0])
    except ValueError, UnknownLocaleError:
        return None
    order = "".join(dict.fromkeys(re.findall("[dMy]", locale.date_formats["short"].pattern))).upper()
    return order if "_" in name and order in ("DMY", "MDY", "YMD") else None


def init(folder: Path) -> tuple[Config, bool]:
    """Make a workspace. Returns its config, and whether that was written now: an existing one is kept."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / "config.yaml"
    if new := not path.exists():
        order = f"\ndate_order: {locale_date_order() or ''}".rstrip()
        path.write_text(_text("config.yaml").replace("\ndate_order:", order), encoding="utf-8")
    config = configfile.load(path)
    make_folders(config)
    Index(config).close()
    return config, new


def plugin(name: str, folder: Path, *, package: bool) -> list[Path]:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or name.startswith("test_"):
        raise SortroomError(
            f"{name!r} cannot name a plugin. Use small letters, digits and _, such as order_number."
        )
    module = f"sortroom_{name}" if package else name
    files = {folder / f"{module}.py": "plugin.py", folder / f"test_{name}.py": "test.py"}
    files |= {folder / "pyproject.toml": "pyproject.toml"} if package else {}
    for path in filter(Path.exists, files):
        raise SortroomError(f"{path} exists. Choose another name.")
    folder.mkdir(parents=True, exist_ok=True)
    title = name.title().replace("_", "") + "Analyzer"
    for path, template in files.items():
        path.write_text(_filled(template, name=name, module=module, title=title), encoding="utf-8")
    return list(files)


def unit(config: Config, config_file: Path, program: Path) -> str:
    def word(path: Path) -> str:
        return json.dumps(os.path.abspath(path), ensure_ascii=False).replace("%", "%%")

    folders = [*(inbox.path for inbox in config.inbox), *config.folders.values()]
    folders += [config.database_file.parent] if config.database_file else []
    real = {folder.resolve() for folder in (config.root, *folders, *config.departments.glob("*"))}
    writable = sorted(folder for folder in real if real.isdisjoint(folder.parents))
    return _filled(
        "sortroom.service",
        user=getpass.getuser(),
        command=f"{word(program)} run --config {word(config_file).replace('$', '$$')}",
        writable=['"-' + word(folder)[1:] for folder in writable],
    )
