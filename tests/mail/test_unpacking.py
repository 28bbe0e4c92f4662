import base64
import shutil
import socket

import pikepdf
import pytest
from PIL import Image

from sortroom import ConfigError, Mailroom, operations, specimens
from sortroom.mailroom import intake, revisiting
from sortroom.routing.evidence import Origin
from tests.mail.messages import message, zipped
from tests.office import ADA, FILE_ALL, encoded, letter, only, scan

PDF, OTHER, THIRD = (scan(seed, "PDF") for seed in range(3))


def test_each_scan_in_a_message_is_a_document_and_every_other_file_is_accounted_for(office):
    office.plain()
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setblocking(False)
    mail = message(
        invoice_pdf=PDF, run_exe=OTHER, more_zip=zipped({"../../a/b.pdf": THIRD, "__MACOSX/._b": b"x"})
    )
    mail.get_body().add_alternative(
        f'<img src="http://127.0.0.1:{listener.getsockname()[1]}/">', subtype="html"
    )
    page = letter(None, dpi=100, kind="JPEG")
    pictures = {
        "pixel": encoded(Image.new("L", (1, 1))),
        "logo": encoded(specimens.logo("Kestrel")),
        "page": page,
    }
    for name, picture in pictures.items():
        mail.add_attachment(picture, "image", "png", filename=name, disposition="inline", cid=f"<{name}>")
    mail.add_attachment(inline := scan(5, "PDF"), "application", "pdf", disposition="inline")
    mail.add_attachment(b"0\x82", "application", "pkcs7-signature", filename="smime.p7s")
    mail.add_attachment(message("Earlier", old_pdf=(old := scan(6, "PDF"))))
    office.drop("mail.eml", original := mail.as_bytes())

    rows = office.drain()

    assert office.files("departments/post") == {
        "invoice.pdf": PDF,
        "run.exe.pdf": OTHER,
        "b.pdf": THIRD,
        "page.jpg": page,
        "attachment.pdf": inline,
        "old.pdf": old,
    }
    assert office.files("originals") == {"mail.eml": original}
    assert rows["old.pdf"]["original_id"] == rows["mail.eml"]["id"]
    assert (
        "pixel (a small picture), logo (a small picture), smime.p7s (a digital" in rows["mail.eml"]["reason"]
    )
    assert len(office.rows("SELECT * FROM findings WHERE key = 'attachment'")) == 11
    assert office.files(".sortroom/parts") == {}
    with listener, pytest.raises(BlockingIOError):
        listener.accept()


def test_headers_are_findings_for_rules_paths_and_search(office):
    rule = {"when": {"email_to": "bills@works.example"}, "department": "finance"}
    path = "{{ finding('email_from') }}/{{ finding('email_subject') }}_{{ name }}"
    office.plain(rules=[rule | {"path": path}, *FILE_ALL])
    forward = message("Fwd", "ada@works.example", "Bills <BILLS@works.example>")
    forward.add_attachment(message("../Grüße", '"boss@works.example" <x@kestrel.example>', a_pdf=PDF))
    office.drop("forward.eml", forward.as_bytes())
    office.drop("paper.pdf", OTHER)

    rows = office.drain()

    assert rows["a.pdf"]["path"].startswith("departments/finance/x@kestrel.example/")
    assert rows["a.pdf"]["path"].endswith("Grüße_a.pdf")
    assert rows["a.pdf"]["path"].count("/") == 3
    assert rows["paper.pdf"]["department"] == "post"
    assert [found["original_name"] for found in office.json("search", "Grüße")] == ["a.pdf"]


@pytest.mark.parametrize(
    "when", [{"email_from": "a@b.example"}, {"any": {"words": "Kestrel", "email_from": {"contains": "@b"}}}]
)
def test_from_never_names_a_sender_by_itself(office, when):
    office.configure(rules=[{"when": when, "sender": "Kestrel Freight"}])
    with pytest.raises(ConfigError, match="easily forged"):
        _ = office.config
    office.configure(rules=[{"when": {**when, "words": "Kestrel"}, "sender": "Kestrel Freight"}])
    assert office.config.rules


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)}) if depth else zipped({"a.pdf": PDF})


def test_what_cannot_be_filed_goes_to_review_with_the_reason(office):
    office.plain(limits={"files": 10, "megabytes": 5})
    word = zipped({"[Content_Types].xml": "<Types/>", "word/media/image1.png": letter(None, dpi=100)})
    whole = message(a_pdf=scan(7, "PDF"), b_pdf=scan(8, "PDF")).as_bytes()
    cases = {
        "empty.eml": (message().as_bytes(), "review", "nothing to file"),
        "word.eml": (message(a_docx=word, fine_pdf=OTHER).as_bytes(), "review", "a.docx cannot be read"),
        "a.docx": (word, "failed", "office document"),
        "bomb.zip": (zipped({"a.pdf": PDF, "zeros": bytes(6_000_000)}), "review", "limits.megabytes"),
        "many.eml": (
            message(a_zip=zipped({f"{n}": "" for n in range(10)})).as_bytes(),
            "review",
            "limits.files",
        ),
        "deep.zip": (nested(6), "review", "more than 5 deep"),
        "cut.zip": (zipped({"a.pdf": PDF})[:-30], "failed", "cut off"),
        "cut.eml": (whole[:-2000], "failed", "cut off"),
    }
    for name, (content, _, _) in cases.items():
        office.drop(name, content)

    rows = office.drain()

    for name, (content, status, reason) in cases.items():
        assert (rows[name]["status"], reason in rows[name]["reason"]) == (status, True), rows[name]
        assert office.files(status)[name] == content
    assert office.files("departments") == {"post/fine.pdf": OTHER}
    assert office.files(".sortroom/parts") == {}


def take(room, office, name, content):
    return intake.take(
        room, intake.examine(room, office.drop(name, content), Origin(name, "inbox", "", "2025-01-31"))
    )


def test_a_retried_message_passes_on_only_what_it_had_not(office, tmp_path):
    with pikepdf.new() as pdf:
        pdf.add_blank_page()
        pdf.save(tmp_path / "locked", encryption=pikepdf.Encryption(user="1234", owner="1234"))
    office.plain(settings=only("text"))
    office.drop("mail.eml", message(a_pdf=PDF, b_pdf=(tmp_path / "locked").read_bytes()).as_bytes())
    held = office.drain()["mail.eml"]
    assert "b.pdf cannot be read: the PDF needs a password" in held["reason"]
    assert "Please see the attachment." in held["text"]

    office.plain(pdf_passwords="1234")
    office.run("retry")
    office.drain()

    assert [(row["original_name"], row["status"]) for row in office.rows()] == [
        ("mail.eml", "split"),
        ("a.pdf", "filed"),
        ("b.pdf", "filed"),
    ]


def test_an_attachment_that_is_lost_while_it_waits_is_unpacked_again(office):
    office.plain()
    inner = base64.encodebytes(message(a_pdf=PDF).as_bytes())
    outer = b"From: a@b.example\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n" + inner
    with Mailroom(office.config) as room:
        mail = take(room, office, "mail.eml", outer)
        shutil.rmtree(room.config.parts)
        [part] = revisiting.waiting_parts(room, (), 5)
        assert revisiting.retry(room, part).path.read_bytes() == PDF
        assert "is the container of" in operations.erase(room, ADA, part.id).unreached[0]
        assert room.index.document(mail.id).status == "split"


def test_a_stack_in_a_message_is_split_and_its_parts_keep_the_headers(office):
    rules = [{"when": {"email_subject": "Scan"}, "department": "post"}]
    office.plain(inbox=[{"path": "inbox", "split": {"every": 1}}], rules=rules)
    office.drop("mail.eml", message("Scan", day_pdf=scan(1, "PDF", pages=2)).as_bytes())
    office.drain()
    assert sorted(office.files("departments/post")) == ["day-part1.pdf", "day-part2.pdf"]
