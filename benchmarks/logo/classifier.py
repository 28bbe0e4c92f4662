"""Jabber's experiment: python -m benchmarks.logo.classifier DATA/colour-logos

50 classes with one training sample each, and 123 noisy and relit test images. The test images share no
code and no formula with the training copies, which get blur, linear gain and additive grain.
"""

import argparse
import io
import random
import statistics
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance
from skimage.exposure import adjust_gamma
from skimage.util import random_noise

from benchmarks.sets import labels
from sortroom_logo.jabber.classifier import NaiveBayes, describe

CLASSES, TESTS, PUBLISHED = 50, 123, 0.90243


def relit(image: Image.Image, chance: random.Random) -> Image.Image:
    """Another exposure curve, a lamp to one side, or another saturation."""
    kind = chance.choice(("gamma", "side light", "saturation"))
    if kind == "gamma":
        return Image.fromarray(adjust_gamma(np.array(image), chance.uniform(0.7, 1.4)))
    if kind == "saturation":
        return ImageEnhance.Color(image).enhance(chance.uniform(0.8, 1.2))
    shade = Image.linear_gradient("L").rotate(90 * chance.randrange(4)).resize(image.size)
    return Image.composite(image, ImageEnhance.Brightness(image).enhance(chance.uniform(0.6, 0.9)), shade)


def noisy(image: Image.Image, chance: random.Random) -> Image.Image:
    """Salt and pepper, speckle, photon noise or JPEG blocks."""
    kinds = {"s&p": {"amount": chance.uniform(0.002, 0.02)}, "speckle": {"var": 0.005}, "poisson": {}}
    kind = chance.choice([*kinds, "jpeg"])
    if kind == "jpeg":
        file = io.BytesIO()
        image.save(file, "JPEG", quality=chance.randint(25, 70))
        return Image.open(file)
    pixels = random_noise(np.array(image), kind, rng=chance.getrandbits(32), **kinds[kind])
    return Image.fromarray((255 * pixels).astype(np.uint8))


def accuracy(logos: list[Image.Image], seed: int) -> float:
    chance = random.Random(seed)
    classes = chance.sample(logos, CLASSES)
    classifier = NaiveBayes(np.array([describe(np.array(logo)) for logo in classes]))
    right = 0
    for test in range(TESTS):
        image = noisy(relit(classes[test % CLASSES], chance), chance)
        right += int(classifier.posteriors(np.array(image)).argmax()) == test % CLASSES
    return right / TESTS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(10))
    options = parser.parse_args()
    logos = [Image.open(options.folder / row["file"]).convert("RGB") for row in labels(options.folder)]
    results = [accuracy(logos, seed) for seed in options.seeds]
    print(*(f"{result:.1%}" for result in results))
    print(f"mean {statistics.mean(results):.1%}, lowest {min(results):.1%}; Jabber reports {PUBLISHED:.3%}")


if __name__ == "__main__":
    main()
