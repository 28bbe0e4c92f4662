"""PDF files whose pages only stand in for their contents: portfolios and dynamic XFA forms."""

import io

import pikepdf
import pytest
from pikepdf import Dictionary, Name

from sortroom import PROBLEM
from tests.office import FILE_ALL, encoded, only
from tests.pages.files import locked_pdf, text_pdf
from tests.timestamp.drawn import sheet

SUMMONS, TERMS = text_pdf(["A summons"]), text_pdf(["Terms"], ["More terms"])
RULES = [{"when": {"words": "summons"}, "department": "legal"}, *FILE_ALL]
WAIT = ["Please wait...", "Your viewer may not be able to display this type of document."]


def saved(pdf, **options):
    pdf.save(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def attaching(files, pages=1):
    pdf = pikepdf.open(io.BytesIO(text_pdf(*[["Cover"]] * pages)))
    for name, content in files.items():
        pdf.attachments[name] = content
    return pdf


def portfolio(files, pages=1, **options):
    pdf = attaching(files, pages)
    pdf.Root.Collection = Dictionary(Type=Name.Collection)
    return saved(pdf, **options)


def xfa_form(lines, *, flagged=False, value=None):
    pdf = pikepdf.open(io.BytesIO(text_pdf(lines)))
    entries = {"Subtype": Name.Widget, "FT": Name.Tx, "T": "name", "Rect": [200, 765, 400, 781]}
    fields = [pdf.make_indirect(Dictionary(V=value, **entries))] if value else []
    pdf.pages[0].Annots = fields
    pdf.Root.AcroForm = Dictionary(Fields=fields, XFA=pdf.make_stream(b"<xdp><template/></xdp>"))
    if flagged:
        pdf.Root.NeedsRendering = True
    return saved(pdf)


def read(opened, content, **config):
    with opened(content, **config) as scan:
        found = list(scan.portfolio())
    return [f.value for f in found if f.key == "text"], [f.value for f in found if f.key == PROBLEM]


def test_a_portfolios_files_are_found_by_rules_and_search_and_it_stays_whole(office):
    office.configure(inbox={"path": "inbox", "split": {"every": 1}}, rules=RULES, settings=only("text"))
    office.drop("a.pdf", portfolio({"terms.pdf": TERMS, "summons.pdf": SUMMONS}, pages=2))
    office.drop("b.pdf", portfolio({"terms.pdf": TERMS, "letter.docx": b"PK\x03\x04" + bytes(40)}))
    office.drop("c.pdf", saved(attaching({"factur-x.xml": b"<summons/>", "summons.pdf": SUMMONS})))
    a, b, c = (row for _, row in sorted(office.drain().items()))
    assert (a["department"], a["pages"], b["status"], c["department"]) == ("legal", 2, "review", "post")
    assert "letter.docx in the portfolio is missing" in b["reason"]
    assert {hit["id"] for hit in office.json("search", "terms")} == {a["id"], b["id"]}


def test_a_portfolio_is_not_a_later_save_of_another_with_the_same_cover(office):
    office.plain()
    for content in (TERMS, SUMMONS):
        office.drop("a.pdf", portfolio({"one.pdf": content}))
        office.drain()
    assert [row["status"] for row in office.rows()] == ["filed", "filed"]


def test_scans_and_locked_files_in_a_locked_portfolio_are_read(opened):
    picture = encoded(sheet([(0.4, 0.4, "The turbine leaves on Monday")], (4, 1)), dpi=(150, 150))
    files = {"a.png": picture, "b.pdf": locked_pdf("secret"), "c.pdf": locked_pdf("unknown"), "d.pdf": b""}
    content = portfolio(files, encryption=pikepdf.Encryption(user="secret", owner="owner"))
    texts, problems = read(opened, content, pdf_passwords=["secret"])
    assert texts == ["The turbine leaves on Monday", "Confidential terms"]
    assert ["needs a password" in problems[0], "d.pdf" in problems[1]] == [True, True]


def test_portfolios_within_portfolios_are_read_to_a_fixed_depth(opened):
    nested = portfolio({"b.pdf": portfolio({"c.pdf": portfolio({"d.pdf": SUMMONS})})})
    assert read(opened, nested) == (["Cover", "Cover", "A summons"], [])
    texts, [problem] = read(opened, portfolio({"a.pdf": nested}))
    assert "A summons" not in texts
    assert "a.pdf/b.pdf/c.pdf/d.pdf" in problem


def test_the_files_share_the_limit_on_pages(opened):
    texts, [problem] = read(opened, portfolio(dict.fromkeys("abcd", TERMS)), limits={"pages": 4})
    assert texts == ["Terms", "More terms"]
    assert "limits.pages (4)" in problem


def test_the_files_share_the_limit_on_size_however_small_they_are_packed(opened):
    padded = SUMMONS.replace(b"%%EOF", b"\n" * 600_000 + b"%%EOF")
    texts, [problem] = read(opened, portfolio({"a": padded, "b": padded}), limits={"megabytes": 1})
    assert texts == ["A summons"]
    assert "unpacks to over" in problem


@pytest.mark.parametrize("entry", [Dictionary(), Dictionary(F=7), None])
def test_a_file_that_is_listed_but_not_there_is_a_problem(opened, entry):
    pdf = pikepdf.open(io.BytesIO(portfolio({"a.pdf": SUMMONS, "b.pdf": TERMS})))
    listed = pdf.Root.Names.EmbeddedFiles.Names
    listed[1] = "nonsense" if entry is None else Dictionary(EF=entry)
    texts, [problem] = read(opened, saved(pdf))
    assert (texts, "a.pdf" in problem) == (["Terms", "More terms"], True)


def test_a_dynamic_form_goes_to_review_whatever_the_rules_say_and_a_static_one_is_filed(office):
    office.configure(rules=RULES, settings=only("text"))
    office.drop("flagged.pdf", xfa_form(["Bitte warten..."], flagged=True))
    office.drop("unflagged.pdf", xfa_form(WAIT))
    office.drop("static.pdf", xfa_form(["Please wait for:"], value="a summons"))
    office.drop("flattened.pdf", xfa_form(["A summons"]))
    office.drop("plain.pdf", text_pdf([*WAIT, "A summons"]))
    office.drop("enclosed.pdf", portfolio({"form.pdf": xfa_form(WAIT, flagged=True)}))
    rows = office.drain()
    for name in ("flagged.pdf", "unflagged.pdf", "enclosed.pdf"):
        assert rows[name]["status"] == "review"
        assert "dynamic XFA form" in rows[name]["reason"]
    assert {rows[name]["department"] for name in ("static.pdf", "flattened.pdf", "plain.pdf")} == {"legal"}
