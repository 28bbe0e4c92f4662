"""PDF files with a text layer, a password or a scan inside."""

import io

import pikepdf

from tests.office import encoded


def text_pdf(*pages, over=None, rotate=0):
    """Each page is a list of lines, set over the picture `over` if there is one."""
    pdf = pikepdf.new()
    for lines in pages:
        if over:
            pdf.pages.extend(pikepdf.open(io.BytesIO(encoded(over, "PDF"))).pages)
        else:
            pdf.add_blank_page(page_size=(595, 842))
        page = pdf.pages[-1]
        font = pikepdf.Dictionary(
            Type=pikepdf.Name.Font, Subtype=pikepdf.Name.Type1, BaseFont=pikepdf.Name.Helvetica
        )
        page.add_resource(font, pikepdf.Name.Font, pikepdf.Name.F1)
        shown = b" ".join(pikepdf.String(line).unparse() + b" Tj T*" for line in lines)
        page.contents_add(b"BT /F1 12 Tf 16 TL 72 770 Td " + shown + b" ET")
        page.Rotate = rotate
    pdf.save(buffer := io.BytesIO())
    return buffer.getvalue()


def locked_pdf(password):
    """With "", it has restrictions only and opens without one."""
    pdf = pikepdf.open(io.BytesIO(text_pdf(["Confidential terms"])))
    pdf.save(buffer := io.BytesIO(), encryption=pikepdf.Encryption(user=password, owner="owner"))
    return buffer.getvalue()
