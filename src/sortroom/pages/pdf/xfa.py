"""Dynamic XFA forms. Adobe's viewer lays them out from XML, and their pages only ask for that viewer."""

import re
from contextlib import closing, suppress

import pypdfium2 as pdfium
from pypdfium2 import raw

REASON = (
    "the PDF is a dynamic XFA form, whose pages do not show its contents: "
    "open it in Adobe Acrobat Reader, and print it to a new PDF"
)
PLACEHOLDER = re.compile(r"please\s+wait|adobe\.com/|(adobe|acrobat)\W+reader", re.IGNORECASE)


def is_dynamic(document: pdfium.PdfDocument) -> bool:
    """Most say so with NeedsRendering. The others have one page, with a notice and no field."""
    kind = document.get_formtype()
    if kind == raw.FORMTYPE_XFA_FOREGROUND and len(document) == 1:
        with suppress(pdfium.PdfiumError), closing(document[0]) as page, closing(page.get_textpage()) as text:
            return not raw.FPDFPage_GetAnnotCount(page) and bool(PLACEHOLDER.search(text.get_text_range()))
    return bool(kind == raw.FORMTYPE_XFA_FULL)
