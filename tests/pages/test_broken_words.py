"""Words that a page has in pieces: letter-spaced, hyphenated, or with a glyph that maps to nothing."""

import io

import pikepdf
import pytest
from pikepdf import Dictionary, Name

from tests.office import encoded
from tests.pages.files import text_pdf
from tests.timestamp.drawn import pdf, sheet

PROSE = ["Thank you for your order of last week", "We enclose the papers that you asked for"]


def text_of(opened, content):
    with opened(content) as scan:
        return str(scan.pages[0].text).splitlines()


def with_content(content, rotate=0, **font):
    document = pikepdf.open(io.BytesIO(text_pdf([], rotate=rotate)))
    for key, value in font.items():
        document.pages[0].Resources.Font.F1[f"/{key}"] = (
            document.make_stream(value) if isinstance(value, bytes) else value
        )
    document.pages[0].contents_add(b" BT /F1 12 Tf 16 TL 72 700 Td " + content + b" ET")
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("M A H N U N G", "MAHNUNG"),
        ("F i n a l  n o t i c e  N o .  4 7", "Final notice No. 47"),
        ("Our  R E M I N D E R  of May", "Our REMINDER of May"),
        ("R E C H NU N G E N", "RECHNUNGEN"),
        ("1 7 . 0 4 . 2 0 2 4", "17.04.2024"),
    ],
)
def test_letter_spaced_words_are_rejoined(opened, printed, meant, rotate):
    assert set(text_of(opened, text_pdf([printed, *PROSE], rotate=rotate))) == {meant, *PROSE}


def test_a_tracked_word_has_the_box_of_all_its_letters(opened):
    with opened(with_content(b"5 Tc [(S) -1 (T) -1 (A) -1 (TEMENT  OF FEES)] TJ")) as scan:
        page = scan.pages[0]
        words, unexplained = page.text.words(), page.grey().copy()
        assert [word.text for word in words] == ["STATEMENT", "OF", "FEES"]
        for word in words:
            unexplained[word.box.slices(unexplained.shape)] = 255
        assert unexplained.min() > 128
        assert words[0].box.right < words[1].box.x


def test_on_a_page_that_is_all_letter_spaced_numbers_and_short_words_are_rejoined_too(opened):
    printed = ["D e a r  S i r", "N o .  4 7 1 1", "Y o u r s  t r u l y", "A l i c e", "1 2 3 4"]
    printed += ["E n c l o s u r e"]
    meant = ["Dear Sir", "No. 4711", "Yours truly", "Alice", "1 2 3 4", "Enclosure"]
    assert text_of(opened, text_pdf(printed)) == meant


@pytest.mark.parametrize(
    "row",
    [
        "1 2 3 4 5 6",
        "M T W T F S S",
        "A B C D E F G",
        "B A C A D",
        "Y N Y Y N",
        "S M L",
        "a + b = c",
        "X X X X",
        "1 / 2",
    ],
)
def test_a_row_of_single_characters_is_not_fused(opened, row):
    assert text_of(opened, text_pdf([row, *PROSE])) == [row, *PROSE]


def test_cells_that_happen_to_spell_a_word_are_not_fused(opened):
    cells = [(1 + 0.3 * number, 1, letter) for number, letter in enumerate("HOUSE")]
    assert " ".join(text_of(opened, pdf(cells))) == "H O U S E"


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        (["We ask for reim-", "bursement, as agreed"], ["We ask for reimbursement,", "as agreed"]),
        (["Die Kfz-Haft-", "pflichtver-", "sicherung"], ["Die Kfz-Haftpflichtversicherung"]),
        (["Signed by Mrs Holt-", "Barrow today"], ["Signed by Mrs Holt-Barrow", "today"]),
        (["MRS HOLT-", "BARROW"], ["MRS HOLT-BARROW"]),
        (["A co-owner or a co-", "owner's heir"], ["A co-owner or a co-owner's", "heir"]),
        (["Days --W-", "Spot"], ["Days --W-", "Spot"]),
        (["Send an e-", "mail"], ["Send an e-mail"]),
        (["Alle Ein-", "und Ausgaben"], ["Alle Ein-", "und Ausgaben"]),
        (["Pages 12-", "14 and a dash -", "follow"], ["Pages 12-", "14 and a dash -", "follow"]),
    ],
)
def test_a_word_broken_at_a_lines_end_is_whole_and_a_double_name_keeps_its_hyphen(opened, printed, meant):
    with opened(pdf([(1, 1 + 0.2 * n, line) for n, line in enumerate(printed)])) as scan:
        text = scan.pages[0].text
        assert str(text).splitlines() == meant
        assert [line.text for line in text.lines()] == printed
        assert max(word.box.height for word in text.words()) < 16 / 842


def test_a_broken_word_goes_on_in_its_own_column(opened):
    cells = [(1, 1, "Annual main-"), (4, 1, "paid"), (1, 1.2, "tenance"), (1, 3, "Sub-"), (1, 5, "total")]
    assert text_of(opened, pdf(cells)) == ["Annual maintenance", "paid", "Sub-", "total"]


def test_a_broken_word_in_a_scan_is_whole(opened):
    rows = ["We ask you for the reim-", "bursement that Mrs Holt-", "Barrow promised in her letter"]
    page = sheet([(0.4, 0.4 + 0.22 * n, row) for n, row in enumerate(rows)], (4, 1.6))
    assert {"reimbursement", "Holt-Barrow"} <= set(" ".join(text_of(opened, encoded(page))).split())


def to_unicode(fi, fl):
    pairs = f"2 beginbfchar <AE> <{fi}> <AF> <{fl}> endbfchar 1 beginbfrange <20> <7E> <0020> endbfrange"
    return f"begincmap 1 begincodespacerange <00> <FF> endcodespacerange {pairs} endcmap".encode()


@pytest.mark.parametrize("rotate", [0, 90, 180])
@pytest.mark.parametrize("codes", [("FFFD", "003F"), ("E001", "0002"), ("001C", "001D"), ("FB01", "FB02")])
def test_ligatures_that_map_to_no_letters_are_mended(opened, codes, rotate):
    shown = b"(The \\256rst certi\\256cate is in con\\257ict with the of\\256ce) Tj"
    encoding = Dictionary(Differences=[0xAE, Name.fi, Name.fl])
    content = with_content(shown, rotate, Encoding=encoding, ToUnicode=to_unicode(*codes))
    with opened(content) as scan:
        assert [line.text for line in scan.pages[0].layer] == [
            "The first certificate is in conflict with the office"
        ]
