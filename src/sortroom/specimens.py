"""Fictional mail for the demo and for tests: logos, letters and stamped photos, drawn from a seed."""

import math
import random
import textwrap

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

SENTENCES = (
    "Thank you for your order, which leaves our warehouse this week.",
    "Please find the enclosed statement for the last quarter.",
    "Our records show that the agreement is due for renewal.",
    "We will confirm the delivery as soon as the goods are ready.",
    "The terms of your account remain the same as before.",
    "Should you have any questions, our office will be glad to help.",
    "A copy of the schedule has been sent to your branch.",
    "We ask you to check the figures and to return a signed copy.",
)
INKS = ("#17457a", "#8a1c2b", "#1d6b45", "#5b2d86", "#9a4a0b", "#0f5f6b")


def _font(pixels: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(round(pixels))


def logo(company: str, *, ink: str | None = None, height: int = 240) -> Image.Image:
    """An emblem and a word mark on a clear background. The same name gives the same logo."""
    chance = random.Random(company)
    own_ink = chance.choice(INKS)
    ink, side = ink or own_ink, 480
    image = Image.new("RGBA", (6 * side, side))
    draw = ImageDraw.Draw(image)
    corners = chance.randint(5, 9)
    turn = chance.uniform(0, math.tau)
    outline = [
        (side / 2 + reach * math.cos(angle), side / 2 + reach * math.sin(angle))
        for angle, reach in (
            (turn + math.tau * i / corners, chance.uniform(185, 235)) for i in range(corners)
        )
    ]
    draw.polygon(outline, fill=ink)
    for _ in range(7):
        centre = (chance.uniform(130, 350), chance.uniform(130, 350), chance.uniform(28, 70))
        shade = chance.choice(("white", "white", ink))
        draw.regular_polygon(centre, chance.choice((3, 4, 5, 24)), chance.randrange(90), fill=shade)
    first, _, rest = company.partition(" ")
    draw.text((side + 30, 70), first.upper(), font=_font(190), fill=ink, stroke_width=6)
    draw.text((side + 36, 290), rest, font=_font(105), fill=ink, stroke_width=1)
    image = image.crop(image.getbbox())
    return image.resize((round(image.width * height / image.height), height), Image.Resampling.LANCZOS)


def letter(
    company: str | None,
    date: str = "14 March 2024",
    body: str = "",
    *,
    subject: str = "Your account",
    letterhead: str = "",
    seed: int = 0,
    dpi: int = 150,
) -> Image.Image:
    """An A4 letter, a little askew, under the company's logo and the lines of `letterhead`. It has a dpi."""
    chance = random.Random(f"{company}{date}{seed}")
    page = Image.new("RGB", (round(8.27 * dpi), round(11.69 * dpi)), "white")
    draw, font = ImageDraw.Draw(page), _font(0.155 * dpi)
    if company:
        mark = logo(company, height=round(0.8 * dpi))
        page.paste(mark, (round(0.9 * dpi), round(0.6 * dpi)), mark)
    draw.multiline_text((5.2 * dpi if company else dpi, 0.6 * dpi), letterhead, "black", font, spacing=8)
    draw.multiline_text(
        (dpi, 2.2 * dpi), "Example Works\nMailroom\n12 Sample Street", "black", font, spacing=8
    )
    draw.text((5.6 * dpi, 2.9 * dpi), date, "black", font)
    draw.text((dpi, 3.7 * dpi), subject, "black", _font(0.18 * dpi))
    paragraphs = ["Dear Sir or Madam,", *body.splitlines()]
    paragraphs += [" ".join(chance.sample(SENTENCES, 3)) for _ in range(2)] + ["Yours faithfully,"]
    text = "\n\n".join(textwrap.fill(paragraph, 82) for paragraph in paragraphs)
    draw.multiline_text((dpi, 4.3 * dpi), text, "black", font, spacing=0.07 * dpi)
    page = page.rotate(chance.uniform(-0.6, 0.6), Image.Resampling.BICUBIC, fillcolor="white")
    page.info["dpi"] = (dpi, dpi)
    return page


def photo(stamp: str = "2023/08/19 14:32:05", *, seed: int = 0) -> Image.Image:
    """A landscape with a camera's stamp in its corner."""
    chance = np.random.default_rng(seed)
    width, height = 1024, 768
    sky = np.linspace((90, 140, 205), (215, 225, 230), height)[:, None, :].repeat(width, axis=1)
    image = Image.fromarray(sky.astype(np.uint8))
    for level, shade in ((330, "#6f8494"), (450, "#4c6f4a"), (590, "#33502c")):
        ridge = level + np.cumsum(chance.normal(0, 7, width // 16 + 1))
        points = [(16.0 * i, float(y)) for i, y in enumerate(ridge)]
        ImageDraw.Draw(image).polygon([*points, (width, height), (0, height)], fill=shade)
    grain = np.asarray(image.filter(ImageFilter.GaussianBlur(1.5))) + chance.normal(0, 5, (height, width, 1))
    image = Image.fromarray(grain.clip(0, 255).astype(np.uint8))
    ImageDraw.Draw(image).text(
        (width - 40, height - 40), stamp, "#ffa21f", _font(34), anchor="rs", stroke_width=1
    )
    return image
