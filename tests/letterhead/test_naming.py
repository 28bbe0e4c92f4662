"""One answer teaches a sender, with or without a logo, and nothing that it shares names it."""

from PIL import Image, ImageDraw, ImageFont

from benchmarks.logo.stationery import lettered_mark, printed
from sortroom import operations, specimens
from tests.letterhead.mail import BIRCH, QUILL, TARN, invoice
from tests.office import ADA, encoded, letter, only

IBAN, OTHER_IBAN = "IBAN GB29 NWBK 6016 1331 9268 19", "IBAN GB33 BUKB 2020 1555 5555 55"


def test_one_answer_files_the_waiting_and_the_later_mail_but_no_stranger_on_the_same_form(clerk):
    waiting = clerk.receives(invoice(BIRCH))
    assert clerk.names(invoice(BIRCH), "Plumber").filed[0] == waiting.id

    later, stranger = clerk.receives(invoice(BIRCH)), clerk.receives(invoice(QUILL))

    assert (later.sender, later.department) == ("Plumber", "finance")
    assert later.reason == "recognised as Plumber by its letterhead"
    assert (stranger.status, stranger.sender) == ("review", None)
    assert "by its letterhead: “" in clerk.office.run("show", later.id).stdout


def test_a_scanned_letterhead_teaches_too(clerk):
    def scanned(head, seed):
        return letter(None, letterhead="\n".join(head), seed=seed)

    clerk.names(scanned(BIRCH, 1), "Plumber", suffix=".png")
    assert clerk.receives(scanned(BIRCH, 2), ".png").sender == "Plumber"
    assert clerk.receives(scanned(QUILL, 3), ".png").status == "review"


def test_being_mentioned_does_not_make_a_sender(clerk):
    clerk.names(invoice(BIRCH), "Birchwood Plumbing")
    assert clerk.receives(invoice(QUILL, "Deliver to:", *BIRCH[:3])).status == "review"


def test_a_sister_company_at_the_same_address_is_told_apart(clerk):
    sister = ["Oakhurst Heating Ltd", *BIRCH[1:4], "VAT no. GB 980 7806 84"]
    own = [*BIRCH[:4], "VAT no. GB 434 0314 94"]
    clerk.names(invoice(own), "Birchwood")
    assert clerk.receives(invoice(sister)).status == "review"

    clerk.names(invoice(sister), "Oakhurst", "facilities")

    assert [clerk.receives(invoice(head)).sender for head in (own, sister)] == ["Birchwood", "Oakhurst"]


def test_an_emblem_that_sisters_share_does_not_file_one_as_the_other(clerk):
    def member(head, seed):
        return letter("Meridian Group", letterhead="\n".join(head), seed=seed)

    clerk.names(member(BIRCH, 1), "Birchwood", suffix=".png")
    doubted = clerk.receives(member(QUILL, 2), ".png")
    assert doubted.status == "review"
    assert doubted.reason.startswith("The logo is that of Birchwood, but the letterhead says")

    operations.teach(clerk.room, ADA, doubted.id, "Quillon", "office")

    later = [clerk.receives(member(head, 3), ".png").sender for head in (BIRCH, QUILL, TARN)]
    assert later == ["Birchwood", "Quillon", None]


def test_nor_one_that_shares_the_address_and_telephone_too_and_is_mentioned_by_the_other(clerk):
    def member(name, seed, body=""):
        return letter(
            "Meridian Group", "2 May 2024", body, letterhead="\n".join([name, *BIRCH[1:4]]), seed=seed
        )

    clerk.names(member("Birchwood Ltd", 1, "We pass your order to Quillon today."), "Plumber", suffix=".png")

    assert "is headed “Quillon Ltd”" in clerk.receives(member("Quillon Ltd", 2), ".png").reason
    assert clerk.receives(member("Birchwood Ltd", 3), ".png").sender == "Plumber"


def test_a_heading_is_not_taken_for_a_logo(clerk):
    def headed(head, seed):
        page = specimens.letter(None, letterhead="\n".join(head), seed=seed)
        ImageDraw.Draw(page).text((700, 90), "INVOICE", "black", ImageFont.load_default(90), stroke_width=3)
        return encoded(page)

    [taken] = clerk.names(headed(BIRCH, 1), "Birchwood", suffix=".png").samples

    assert (taken.sample, taken.letterhead) == (None, True)
    assert clerk.receives(headed(QUILL, 2), ".png").status == "review"


def test_a_heading_that_is_on_file_as_a_sample_names_nobody(clerk):
    heading = Image.new("RGB", (460, 130), "white")
    ImageDraw.Draw(heading).text((20, 10), "INVOICE", "black", ImageFont.load_default(90), stroke_width=3)
    (folder := clerk.office.root / "logos/finance/Birchwood").mkdir(parents=True)
    heading.save(folder / "logo.png")
    (page := specimens.letter(None)).paste(heading, (120, 80))

    assert clerk.receives(encoded(page), ".png").status == "review"


def test_an_iban_that_the_sender_has_never_used_needs_a_person(clerk):
    clerk.names(invoice(BIRCH, IBAN), "Birchwood")
    assert clerk.receives(invoice(BIRCH, IBAN)).status == "filed"

    changed = clerk.receives(invoice(BIRCH, later=[["Please pay to our new account", OTHER_IBAN]]))

    assert changed.status == "review"
    assert "GB33BUKB20201555555555, which Birchwood has never used" in changed.reason
    operations.teach(clerk.room, ADA, changed.id, "Birchwood", "finance")
    assert clerk.receives(invoice(BIRCH, OTHER_IBAN)).status == "filed"


def test_a_correction_teaches_and_its_undo_takes_the_lesson_back(clerk):
    first = clerk.receives(invoice(BIRCH))
    change = operations.move(clerk.room, ADA, first.id, "finance", "Birchwood")
    assert clerk.receives(invoice(BIRCH)).department == "finance"

    operations.undo(clerk.room, ADA, change=change.id)

    assert clerk.receives(invoice(BIRCH)).status == "review"
    assert clerk.office.files("logos") == {}


def test_a_wrong_answer_is_mended_by_correcting_that_scan(clerk):
    wrong = clerk.receives(invoice(BIRCH))
    operations.teach(clerk.room, ADA, wrong.id, "Quillon", "office")
    operations.move(clerk.room, ADA, wrong.id, "finance", "Birchwood")
    assert clerk.receives(invoice(BIRCH)).sender == "Birchwood"


def test_what_was_filed_unaided_teaches_nothing(clerk):
    clerk.names(invoice(BIRCH), "Birchwood")
    known = clerk.office.files("logos")
    assert clerk.receives(invoice(BIRCH)).status == "filed"
    assert clerk.office.files("logos") == known


def test_two_letterheads_in_one_file_need_a_person(clerk):
    clerk.names(invoice(BIRCH), "Birchwood"), clerk.names(invoice(QUILL), "Quillon", "office")
    mixed = clerk.receives(invoice(BIRCH, later=[[*QUILL, " ", " ", "Invoice number 7", "Total 1.50"]]))
    assert mixed.reason == "it starts as a letter from Birchwood, but page 2 is from Quillon"


def test_discover_groups_by_words_and_proposes_the_printed_name(office):
    office.configure(settings=only("logo", "letterhead", "imprint"))
    for number, head in enumerate((BIRCH, QUILL, BIRCH, TARN, QUILL, BIRCH)):
        office.drop(f"{number}.pdf", invoice(head))
    office.drain()

    groups = {g["name"]: sorted(file[-5] for file in g["files"]) for g in office.json("discover")}

    assert groups == {BIRCH[0]: ["0", "2", "5"], QUILL[0]: ["1", "4"]}

    for number in (0, 1):  # staff take them
        (office.root / f"review/{number}.pdf").unlink()
    assert [sorted(file[-5] for file in g["files"]) for g in office.json("discover")] == [["2", "5"]]


def test_a_rule_sets_the_sender_and_its_department_follows(office):
    office.configure(settings=only("text"), rules=[{"when": {"words": "kiln lane"}, "sender": "Birchwood"}])
    office.run("senders", "add", "Birchwood", "facilities")
    office.drop("a.pdf", invoice(BIRCH))
    row = office.drain()["a.pdf"]
    assert (row["sender"], row["department"]) == ("Birchwood", "facilities")


def test_a_logo_with_other_small_print_needs_the_letterhead_as_a_witness(clerk):
    def mark(small_print):
        picture, font = Image.new("L", (600, 400), 255), ImageFont.load_default(56)
        picture.paste(0, (10, 5), lettered_mark("MERIDIAN\nGROUP").resize((580, 310)))
        ImageDraw.Draw(picture).text((300, 355), small_print, 0, font, "mm", stroke_width=2)
        return picture

    def sent_by(small_print, head, seed):
        page = specimens.letter(None, letterhead="\n".join(head), seed=seed)
        return encoded(printed(page, mark(small_print), (0.8, 0.3), 1))

    (folder := clerk.room.config.logos / "finance/Birchwood").mkdir(parents=True)
    mark("PLUMBING").save(folder / "logo.png")

    assert clerk.receives(sent_by("PLUMBING", BIRCH, 1), ".png").sender == "Birchwood"
    sister = clerk.receives(sent_by("CATERERS", QUILL, 2), ".png")
    assert sister.status == "review"
    assert "small print" in sister.reason

    clerk.names(sent_by("PLUMBING", BIRCH, 3), "Birchwood", suffix=".png")
    assert "the letterhead says" in clerk.receives(sent_by("CATERERS", QUILL, 4), ".png").reason
