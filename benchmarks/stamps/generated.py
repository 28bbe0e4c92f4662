"""Stamps in many spellings, fonts and colours, laid over photographs that have none.

python -m benchmarks.stamps.generated DATA/stamps [--seed N] [--count N]
"""

import argparse
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from babel.dates import format_date
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from benchmarks.dates.accuracy import value
from benchmarks.sets import labels
from sortroom import Config, testing
from sortroom_timestamp import Timestamp

FONTS = sorted(Path("/usr/share/fonts/truetype").rglob("*.ttf"))
COLOURS = ("white", "white", "#ffa21f", "#ffe600", "#ff3b1d", "#7dff5a")
SPELLINGS = (
    *(
        "%Y/%m/%d %H:%M",
        "%Y-%m-%d %H:%M:%S",
        "%m/%d/%Y",
        "%m/%d/%Y %I:%M%p",
        "%m-%d-%Y %a %H:%M:%S",
        "%Y.%m.%d",
    ),
    *("%-m. %-d. %Y", "%m %d %Y", "%Y %m %d", "%^b %d %Y", "%d %^b %Y %H:%M", "%b %-d, %Y %-I:%M:%S %p"),
    *("%m/%d/%y %H:%M", "%m.%d.%Y %H:%M", "{pt} %H:%M:%S", "{es} %H:%M", "%-m %-d %Y", "%m/%d/%y"),
)
BAR = "{}      28.91 inHg   41F      CAMERA1"


def stamped(ground: Image.Image, seed: int) -> tuple[Image.Image, datetime, str]:
    """Also gives the moment, and the text that says it."""
    chance = random.Random(seed)
    moment = datetime(1999, 1, 1) + timedelta(seconds=chance.randrange(25 * 365 * 86400))
    worded = {code: format_date(moment, "d 'de' MMM 'de' y", code).replace(".", "") for code in ("pt", "es")}
    text = moment.strftime(SPELLINGS[seed % len(SPELLINGS)].format_map(worded))
    width = chance.choice((640, 1024, 1600))
    image = ground.convert("RGB").resize((width, height := width * 3 // 4))
    size, colour = round(height * chance.uniform(0.028, 0.05)), chance.choice(COLOURS)
    font = ImageFont.truetype(chance.choice(FONTS), size) if FONTS else ImageFont.load_default(size)
    if ":" in text and chance.random() < 0.35:  # a trail camera, often in snow or fog
        image = Image.blend(image, Image.new("RGB", image.size, "white"), chance.choice((0, 0.8, 0.9)))
        ink, bar = chance.sample(("black", "white"), 2)
        ImageDraw.Draw(image).rectangle((0, height - 1.4 * size, width, height), bar)
        ImageDraw.Draw(image).text((size, height - 0.7 * size), BAR.format(text), ink, font, "lm")
    else:
        across, down = chance.choice("lrr"), chance.choice("add")
        x, y = (chance.uniform(0.02, 0.08) * side for side in image.size)
        at = (x if across == "l" else width - x, y if down == "a" else height - y)
        outline = 1 if colour == "white" else chance.choice((0, 1))
        ImageDraw.Draw(image).text(
            at, text, colour, font, across + down, stroke_width=outline, stroke_fill="black"
        )
    return image.filter(ImageFilter.GaussianBlur(chance.uniform(0, 0.7))), moment, text


def _outcome(grounds: list[Path], seed: int) -> str:
    image, moment, text = stamped(Image.open(grounds[seed * 7 % len(grounds)]), seed)
    with tempfile.NamedTemporaryFile(suffix=".jpg") as file:
        image.save(file.name, quality=75)
        found = testing.analyze(Timestamp, file.name, config=Config(date_order="MDY"))
    day, time = value(found, "stamp_date"), value(found, "stamp_time")
    if day == f"{moment:%F}" and (":" not in text or time.startswith(f"{moment:%H:%M}")):
        return "right"
    print(f"{seed}: {text!r} read as {day or 'none'} {time}", flush=True)
    return "wrong" if day else "missed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=144)
    options = parser.parse_args()
    plain = (
        row for row in labels(options.folder) if row["kind"] == "none" and row["group"] != "neg-document"
    )
    grounds = [options.folder / row["file"] for row in plain]
    with ProcessPoolExecutor() as pool:
        outcomes = [*pool.map(partial(_outcome, grounds), range(options.seed, options.seed + options.count))]
    print({name: outcomes.count(name) for name in ("right", "wrong", "missed")})


if __name__ == "__main__":
    main()
