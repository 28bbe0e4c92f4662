"""Saving a copy, which claims to be PDF/A only if the saved file has been found to be."""

import logging
from contextlib import suppress
from pathlib import Path

import pikepdf
from pikepdf import Name, pdfa

logging.getLogger("fontTools").setLevel(logging.ERROR)  # it remarks on the dates in a scan's own fonts

STALE = {"/DocChecksum", "/Thumb"}  # of the source's bytes, and of a page before it was turned
CLAIMS = ("{http://www.aiim.org/pdfa/ns/id/}", "{http://www.aiim.org/pdfua/ns/id/}")


def save(pdf: pikepdf.Pdf, target: Path) -> None:
    """With the source's encryption, but without its signatures and claims, which no longer hold."""
    if Name.AcroForm in pdf.Root:
        _unsign(pdf)
    for holder in (pdf.trailer, *(page.obj for page in pdf.pages)):
        for key in STALE.intersection(holder.keys()):
            del holder[key]
    if Name.Metadata in pdf.Root:
        with pdf.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as metadata:
            for key in [key for key in metadata if key.startswith(CLAIMS)]:
                del metadata[key]
    _save(pdf, target)
    if not pdf.is_encrypted:
        with suppress(pikepdf.PdfError, TypeError, ValueError):  # too odd to prepare: the plain copy stands
            _make_archival(target)


def _unsign(pdf: pikepdf.Pdf) -> None:
    """What a signature shows on the page stays, as a stamp."""
    form = pdf.acroform
    signatures = [field for field in form.fields if field.field_type == "/Sig"]
    shown = [widget.obj for field in signatures for widget in form.get_annotations_for_field(field)]
    form.disable_digital_signatures()
    for annotation in shown:
        annotation.Subtype = Name.Stamp


def _save(pdf: pikepdf.Pdf, target: Path) -> None:
    """Unless encrypted, the same scan and words give the same bytes: so a new index knows its copies."""
    if pdf.is_encrypted:  # pikepdf then takes no decode level, and by default leaves compressed streams alone
        pdf.save(target, fix_metadata_version=False, encryption=True)
    else:
        pdf.save(
            target,
            fix_metadata_version=False,
            compress_streams=False,
            stream_decode_level=pikepdf.StreamDecodeLevel.none,
            deterministic_id=True,
        )


def _make_archival(plain: Path) -> None:
    candidate = plain.with_suffix(".candidate")
    with pikepdf.open(plain, access_mode=pikepdf.AccessMode.stream) as pdf:
        level = "3b" if pdf.attachments else "2b"
        prepared = pdfa.prepare(pdf, level, output_intent=None if Name.OutputIntents in pdf.Root else "sRGB")
        if prepared.annotations_removed:  # hidden notes and fields are worth more than the claim
            return
        with pdf.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as metadata:
            metadata.pop("xmp:MetadataDate", None)
        _save(pdf, candidate)
    if pdfa.validate_written(candidate, level).passed:
        candidate.replace(plain)
    else:
        candidate.unlink()
