"""Which of the pictures in a TIFF are pages."""

from PIL import ExifTags, TiffImagePlugin

from sortroom.config import Limits
from sortroom.pages import limits

REDUCED, MASK = 1, 4  # bits of NewSubfileType
OLD_REDUCED = 2  # the value of SubfileType
WHITE_IS_ZERO, MASK_PHOTOMETRIC = 0, 4
PICTURES_PER_PAGE = 3  # the page, its thumbnail and its mask

# Pillow cannot even turn past a picture whose layout it does not know.
for _order, _deep in ((TiffImagePlugin.II, "I;16"), (TiffImagePlugin.MM, "I;16B")):
    TiffImagePlugin.OPEN_INFO.setdefault((_order, WHITE_IS_ZERO, (1,), 1, (16,), ()), (_deep, _deep))
    TiffImagePlugin.OPEN_INFO.setdefault((_order, MASK_PHOTOMETRIC, (1,), 1, (8,), ()), ("L", "L"))
    for _fill in (1, 2):
        TiffImagePlugin.OPEN_INFO.setdefault((_order, MASK_PHOTOMETRIC, (1,), _fill, (1,), ()), ("1", "1"))


def frames(image: TiffImagePlugin.TiffImageFile, allowed: Limits) -> list[int]:
    """All but masks and thumbnails. What is called reduced, and is as large as any page, is a page."""
    if image.n_frames > PICTURES_PER_PAGE * allowed.pages:
        limits.check_pages(image.n_frames, allowed)
    sizes, reduced = {}, set()
    for frame in range(image.n_frames):
        image.seek(frame)
        role = image.tag_v2.get(ExifTags.Base.NewSubfileType, 0)
        if not role & MASK and _photometric(image) != MASK_PHOTOMETRIC:
            sizes[frame] = image.width * image.height
        if role & REDUCED or image.tag_v2.get(ExifTags.Base.SubfileType) == OLD_REDUCED:
            reduced.add(frame)
    largest = max((size for frame, size in sizes.items() if frame not in reduced), default=0)
    pages = [frame for frame, size in sizes.items() if frame not in reduced or size >= largest]
    limits.check_pages(len(pages), allowed)
    return pages or [0]


def white_is_zero(image: TiffImagePlugin.TiffImageFile) -> bool:
    return _photometric(image) == WHITE_IS_ZERO


def _photometric(image: TiffImagePlugin.TiffImageFile) -> object:
    return image.tag_v2.get(ExifTags.Base.PhotometricInterpretation)
