"""Commands about plugins, and the separator sheet."""

from dataclasses import asdict
from pathlib import Path

import click

from sortroom.errors import ConfigError
from sortroom_daemon.cli.common import Workspace, command, config_option, json_option, print_json, say, table


def plugin_commands(workspace: Workspace) -> dict[str, click.Command]:
    from sortroom.work import loading

    try:
        folder = workspace().plugins
    except ConfigError:  # installed plugins' commands work without a workspace
        folder = None
    commands = (each for loaded in loading.load(folder, {}) for each in loaded.registered["commands"])
    return {
        each.name: each if any(p.name == "config" for p in each.params) else config_option(each)
        for each in commands
    }


@click.group(invoke_without_command=True)
@config_option
@json_option
@click.pass_context
def plugins(context: click.Context, as_json: bool) -> None:
    """List the plugins and why any did not load; or write a new one."""
    from contextlib import closing

    from sortroom.work import tasks
    from sortroom.work.loading import KINDS
    from sortroom.work.pool import Pool

    if context.invoked_subcommand:
        return
    with closing(Pool(context.obj())) as pool:
        reports = [asdict(report) for report in pool.call(tasks.report)]
    if as_json:
        print_json(reports)
        return
    rows = []
    for report in reports:
        gives = "; ".join(f"{kind}: {', '.join(report[kind])}" for kind in KINDS if report[kind])
        state = f"NOT LOADED: {report['problem']}" if report["problem"] else gives or "switched off"
        rows.append((report["name"], report["source"], state))
    table(("plugin", "from", "gives"), rows)


@command("new")
@click.argument("name")
@click.option("--package", is_flag=True, help="Write an installable package to ./sortroom-NAME/ instead.")
def new_plugin(workspace: Workspace, name: str, package: bool) -> None:
    """Write a working plugin and its test into the plugins folder."""
    from sortroom_daemon import starter

    for path in starter.plugin(
        name, Path(f"sortroom-{name}") if package else workspace().plugins, package=package
    ):
        say(f"Wrote {path}")


plugins.add_command(new_plugin)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="separator.pdf")
@click.option("--text", default="PATCHT", show_default=True, help="What the barcode says.")
def separator(file: Path, text: str) -> None:
    """Write a printable sheet that parts the documents of a stack."""
    from sortroom.separator import sheet

    if file.exists():
        raise click.UsageError(f"{file} exists. Name another file.")
    page = sheet(text)
    page.save(file, "PDF", dpi=page.info["dpi"])
    say(f"Wrote {file}. Print it, and set `separator: {text}` under the inbox's `split` in config.yaml.")


COMMANDS = [plugins, separator]
