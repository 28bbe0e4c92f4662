"""A font that draws nothing, and so can stand for any script."""

import io
import zlib
from functools import cache

import pikepdf
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from pikepdf import Dictionary, Name

NAME = "SortroomInvisible"
EM, ADVANCE, ASCENT, DESCENT = 1000, 500, 800, -200  # font units, with the proportions of usual print
MADE_AT = 3_800_000_000  # seconds since 1904: fixed, so that the same words give the same file
MAPPINGS_PER_BLOCK = 100  # the most that a CMap allows
CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end
"""


def packed(pdf: pikepdf.Pdf, content: bytes) -> pikepdf.Stream:
    """Compressed here, since saving leaves every stream as it is."""
    return pikepdf.Stream(pdf, zlib.compress(content), Filter=Name.FlateDecode)


class Font:
    """Gives each character a code as it turns up. All codes share one glyph."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._codes: dict[str, int] = {}
        self.object = pdf.make_indirect(
            Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=Name(f"/{NAME}"))
        )

    def encoded(self, text: str) -> str:
        """As a string in a content stream."""
        return f"<{''.join(f'{self._codes.setdefault(c, len(self._codes) + 1):04X}' for c in text)}>"

    def finish(self) -> None:
        """Once all text has been encoded."""
        program = packed(self._pdf, _program())
        program.Length1 = len(_program())
        descriptor = Dictionary(
            Type=Name.FontDescriptor,
            FontName=self.object.BaseFont,
            Flags=5,  # fixed pitch, and symbolic
            FontBBox=[0, DESCENT, ADVANCE, ASCENT],
            ItalicAngle=0,
            Ascent=ASCENT,
            Descent=DESCENT,
            CapHeight=ASCENT,
            StemV=0,
            FontFile2=program,
        )
        glyphs = Dictionary(
            Type=Name.Font,
            Subtype=Name.CIDFontType2,
            BaseFont=self.object.BaseFont,
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
            FontDescriptor=self._pdf.make_indirect(descriptor),
            DW=ADVANCE,
            CIDToGIDMap=packed(self._pdf, b"\0\0" + b"\0\1" * len(self._codes)),
        )
        self.object.Encoding = Name("/Identity-H")
        self.object.DescendantFonts = [self._pdf.make_indirect(glyphs)]
        self.object.ToUnicode = packed(self._pdf, self._to_unicode().encode())

    def _to_unicode(self) -> str:
        rows = [f"<{code:04X}> <{c.encode('utf-16-be').hex()}>\n" for c, code in self._codes.items()]
        blocks = (rows[at : at + MAPPINGS_PER_BLOCK] for at in range(0, len(rows), MAPPINGS_PER_BLOCK))
        return CMAP.format("\n".join(f"{len(each)} beginbfchar\n{''.join(each)}endbfchar" for each in blocks))


@cache
def _program() -> bytes:
    """The glyph is a line with no area: PDFium skips an empty one, and some viewers paint a selection."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, DESCENT))
    pen.lineTo((ADVANCE, ASCENT))
    pen.closePath()
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "any": pen.glyph()}
    builder = FontBuilder(EM)
    builder.updateHead(created=MADE_AT, modified=MADE_AT)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (ADVANCE, 0)))
    builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    builder.setupNameTable({"familyName": NAME, "styleName": "Regular", "psName": NAME})
    builder.setupPost()
    builder.save(buffer := io.BytesIO())
    return buffer.getvalue()
