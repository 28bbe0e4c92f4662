"""What other programs make of a PDF."""

import html
import io
import re
import subprocess

import numpy as np
import pikepdf
import pypdfium2
from PIL import Image

from sortroom import Box
from tests.servers import program


def output(name, *arguments):
    done = subprocess.run([program(name), *arguments], capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def text(path, password=""):
    """Its text, once qpdf has found nothing wrong with it."""
    output("qpdf", f"--password={password}", "--check", path)
    return " ".join(output("pdftotext", "-upw", password, path, "-").decode().split())


def pdfium_text(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return " ".join(word for page in pdf for word in page.get_textpage().get_text_range().split())


def boxes(path):
    """Each word of the first page, with where it lies on the page as displayed."""
    with pypdfium2.PdfDocument(path) as pdf:
        size = pdf.get_page_size(0) * 2
    listing = output("pdftotext", "-bbox", "-cropbox", "-l", "1", path, "-").decode()
    words = re.findall(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', listing)
    return {html.unescape(w[4]): Box.around((np.array(w[:4], float) / size).reshape(2, 2)) for w in words}


def drawings(path, size, page=1):
    """The page in grey, as PDFium and as Poppler draw it."""
    with pypdfium2.PdfDocument(path) as pdf:
        first = pdf[page - 1].render(size[0] / pdf.get_page_size(page - 1)[0]).to_pil()
    options = ["-cropbox", "-f", str(page), "-l", str(page), "-scale-to", str(max(size))]
    second = Image.open(io.BytesIO(output("pdftoppm", *options, path)))
    return [np.asarray(each.convert("L").resize(size), float) for each in (first, second)]


def streams(path):
    with pikepdf.open(path) as pdf:
        return [each.read_raw_bytes() for each in pdf.objects if isinstance(each, pikepdf.Stream)]


def claim(path):
    with pikepdf.open(path) as pdf:
        return pdf.open_metadata().pdfa_status
