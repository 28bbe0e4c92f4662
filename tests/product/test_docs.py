"""The manual's examples run, and it leaves out no hook, key or command."""

import csv
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import sortroom as library
from sortroom import config, configfile, imaging, plugin, specimens
from sortroom_daemon import demonstration
from sortroom_daemon.cli import sortroom
from sortroom_daemon.cli.common import Workspace
from tests.office import REPOSITORY, Office

PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")]
MANUAL = "\n".join(page.read_text() for page in PAGES)


def blocks(language, page=None):
    text = (REPOSITORY / "docs" / page).read_text() if page else MANUAL
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def shell(script, folder):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, "Nothing found" in done.stderr) == (0, False), done.stdout + done.stderr
    return done.stdout


def demo_office(folder):
    """With only the demo's eleven plain scans, whose ids the examples use."""
    office = Office(folder / "office")
    office.root = demonstration.prepare(folder / "demo", print).parent
    for name in ("inbox/plumber.pdf", "inbox/message.eml", "stacks/stack.pdf"):
        (office.root / name).unlink()
    office.drain()
    return office


def test_every_hook_is_documented():
    hooks = [name for name in vars(plugin) if name.startswith("sortroom_")]
    assert len(hooks) == 4
    for name in hooks:
        assert getattr(plugin, name).__doc__
        assert f"`{name}`" in (REPOSITORY / "docs/plugins.md").read_text()


def test_every_name_that_plugins_may_import_is_documented():
    classes = (n for n, c in vars(plugin).items() if isinstance(c, type) and c.__module__ == plugin.__name__)
    names = {*library.__all__, *imaging.__all__, *classes}
    page = (REPOSITORY / "docs/plugins.md").read_text()
    assert {name for name in names if not re.search(rf"`(sortroom[.\w]*\.)?{name}[`(]", page)} == set()
    assert all(getattr(library, name) for name in library.__all__)


def test_every_key_and_command_is_documented():
    keys = {
        field.alias or key
        for model in vars(config).values()
        if isinstance(model, type) and issubclass(model, config.Section)
        for key, field in model.model_fields.items()
    }
    assert {key for key in keys - {"root"} if not re.search(rf"`{key}`|\b{key}:", MANUAL)} == set()
    assert {
        name for name in sortroom.commands if not re.search(rf"(sortroom|make) {name}\b", MANUAL)
    } == set()


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / (file or page.name)
            assert target.exists(), (page, file)
            if anchor:
                assert anchor in [
                    h.lower().replace(" ", "-") for h in re.findall(r"^#+ (.*)", target.read_text(), re.M)
                ]


def test_every_yaml_example_is_a_valid_config(tmp_path):
    for text in blocks("yaml"):
        (tmp_path / "config.yaml").write_text(text)
        assert configfile.load(tmp_path).model_fields_set


def test_every_command_line_uses_options_that_exist():
    lines = [line for block in blocks("sh") for line in block.splitlines() if line.startswith("sortroom ")]
    assert len(lines) > 30
    for line in lines:
        command, words = sortroom, shlex.split(line, comments=True)[1:]
        while words and hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.get_command(
                sortroom.make_context("sortroom", ["status"], obj=Workspace()), words.pop(0)
            )
            assert command, line
        assert {w for w in words if w.startswith("--")} <= {
            name for option in command.params for name in option.opts
        }, line


def test_an_analyst_gets_march_by_command_by_sql_and_from_python(tmp_path):
    office = demo_office(tmp_path)
    march = "departments/finance/2024-03-04_Northwind Bank_scan001"

    shell("".join(blocks("sh", "querying.md")), office.root)
    results = [office.rows(sql) for sql in blocks("sql", "querying.md")]
    printed = shell(f"python -c {shlex.quote(blocks('python', 'querying.md')[0])}", office.root)

    with (office.root / "march.csv").open(encoding="utf-8-sig") as file:
        assert [march in row["path"] for row in csv.DictReader(file)] == [True]
    assert [march in row["path"] for row in results[0]] == [True]
    assert [march in line for line in printed.splitlines()] == [True]
    assert all(results)
    changed = shell(f"python -c {shlex.quote(blocks('python', 'querying.md')[1])}", office.root)
    assert "bookkeeping's correction of paid in document 1" in changed


def test_the_plugin_tutorial_works_as_written(office):
    specimens.letter("Northwind Bank", body="Amount due: 7200.00").save(
        invoice := office.root / "invoice.png"
    )
    office.drop("invoice.png", invoice.read_bytes())
    office.drain()
    for name, source in zip(("amount", "test_amount"), blocks("python", "plugins.md"), strict=True):
        office.plugin(name, source)
    (office.root / "config.yaml").write_text(blocks("yaml", "plugins.md")[0])

    assert "1 passed" in shell("pytest plugins", office.root)
    printed = shell(blocks("sh", "plugins.md")[0], office.root)

    assert "rule 1: amount is '7200.00'" in printed
    assert re.search(r"-> departments/approvals/.*\n.* 1 would move", printed)
