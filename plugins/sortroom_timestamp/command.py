"""`sortroom learn-stamps`: learn where a user's own cameras put their stamps."""

import csv
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from sortroom import Box, Config, SortroomError, UnreadableScan

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("learn-stamps")
@click.argument("photos", nargs=-1, type=_FILE)
@click.option("--boxes", type=_FILE, help="A CSV file with a column `box`: X,Y,W,H in fractions of a photo.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="[default: stamp-prior.json beside config.yaml]",
)
@click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
@click.pass_obj
def learn_stamps(
    load_config: Callable[[], Config],
    photos: tuple[Path, ...],
    boxes: Path | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Learn where your cameras put their time-stamps, from stamped PHOTOS or from marked boxes."""
    from sortroom_timestamp.bayes.prior import Prior

    if not photos and not boxes:
        raise click.UsageError("Give some stamped photos, or --boxes.")
    config = load_config()
    places = [*(_marked(boxes) if boxes else ()), *_found(photos, config)]
    if not places:
        raise SortroomError(
            "There is no stamp to learn from. Mark some in a CSV file and pass it as --boxes."
        )
    path = (output or config.root / "stamp-prior.json").resolve()
    try:
        Prior.learn(places).save(path)
    except OSError as error:
        raise SortroomError(
            f"{path} cannot be written ({error.strerror}). Choose another --output."
        ) from error
    advice = f"Stamps learned: {len(places)}. To use them, add to config.yaml:\n\n"
    advice += f"settings:\n  timestamp:\n    prior: {path}"
    click.echo(json.dumps({"stamps": len(places), "path": str(path)}) if as_json else advice)


def _marked(path: Path) -> Iterator[Box]:
    with path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        for number, row in enumerate(csv.DictReader(file), start=2):
            if "box" not in row:
                raise SortroomError(f"{path} has no column `box`. Name its columns in the first line.")
            if row["box"]:
                yield _box(row["box"], f"{path}, line {number}")


def _box(text: str, where: str) -> Box:
    try:
        x, y, width, height = map(float, text.replace(",", " ").split())
    except ValueError:
        x = y = width = height = 0
    if not (0 <= x < x + width <= 1.001 and 0 <= y < y + height <= 1.001):
        raise SortroomError(
            f"{where}: {text!r} is not a box. Write X,Y,W,H in fractions of the photo, in quotes."
        )
    return Box(x, y, width, height)


def _found(photos: tuple[Path, ...], config: Config) -> Iterator[Box]:
    """Read each photo with a prior that allows any place, since the usual ones may not be the user's."""
    from sortroom import open_scan
    from sortroom.dates import Grammar
    from sortroom_timestamp.analyzers import Timestamp
    from sortroom_timestamp.bayes.prior import Prior
    from sortroom_timestamp.photo.reader import SIDE, read_photo

    settings = Timestamp.settings_in(config)
    grammar, anywhere = Grammar(settings.languages, config.date_order), Prior.learn([Box(0, 0, 1, 1)])
    for path in photos:
        try:
            with open_scan(path, config) as scan:
                stamp = read_photo(scan.pages[0].colour(longest=SIDE), grammar, anywhere).stamp
        except UnreadableScan as error:
            raise SortroomError(f"{path}: {error}. Leave it out.") from error
        if stamp:
            yield stamp.box
        else:
            click.echo(f"{path}: no stamp found, so it is left out.", err=True)
