import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from sortroom import Mailroom, specimens
from sortroom.index import recording
from sortroom.index.documents import LinkKind
from tests.desk.clerk import answer, drag, field, press, says, shown
from tests.office import encoded, letter, only, scan


def arrive(office, *files):
    for name, content in files:
        count = len(office.rows())
        office.drop(name, content)
        office.wait_for(count + 1)


def test_a_sideways_scan_is_upright_and_any_page_teaches(office, desk):
    office.configure(desk={"port": 0}, settings=only("logo"), path="{{ name }}")
    office.teach("Alder Insurance", "finance")
    second = specimens.letter("Halcyon Energy").rotate(90, expand=True)
    pages = {"save_all": True, "append_images": [second], "dpi": (150, 150), "compression": "tiff_lzw"}
    with desk() as (page, _):
        arrive(office, ("a.tif", encoded(Image.new("RGB", (1240, 1754), "white"), "TIFF", **pages)))
        page.goto("/review")
        size = shown(page, 2).bounding_box()
        assert size["height"] > size["width"]
        press(page, "Zoom in")
        assert shown(page, 2).bounding_box()["width"] == pytest.approx(1.5 * size["width"], rel=0.02)
        press(page, "Zoom out")

        field(page, "Sender").fill("Halcyon")
        field(page, "Department").fill("finance")
        press(page, "Previous page")
        shown(page, 1)
        drag(page, 0.09, 0.04, 0.47, 0.095)
        expect(page.locator("#lesson")).to_contain_text("Nothing can be learned")
        page.keyboard.press("Enter")
        expect(page.locator("#toast.bad")).to_be_visible()
        assert office.rows()[0]["status"] == "review"

        page.keyboard.press("n")
        shown(page, 2)
        drag(page, 0.09, 0.04, 0.465, 0.095)
        for key in ("b", "Shift+ArrowRight"):
            page.keyboard.press(key)
        page.reload()  # which loses nothing
        expect(page.locator("#canvas .chosen")).to_have_count(1)
        box = [*map(float, page.input_value("[name=box]").split(","))]
        assert box == pytest.approx([0.04, 0.44, 0.095, 0.47], abs=0.005)
        page.keyboard.press("Enter")
        says(page, "a.tif is in finance. Learned Halcyon")
        arrive(office, ("b.png", letter("Halcyon Energy", seed=3)))
    assert office.rows()[1]["sender"] == "Halcyon"


def test_one_form_keeps_all_that_is_typed_and_two_clerks_do_not_collide(office, desk, tab):
    rules = [{"when": {"name": "filed.png"}, "department": "finance"}]
    office.configure(desk={"port": 0}, settings=only(), rules=rules, path="{{ date }}_{{ name }}")
    with desk() as (page, client):
        arrive(office, ("a.png", scan(1)), ("b.png", scan(2)), ("filed.png", scan(3)))
        page.goto("/documents/3")
        page.keyboard.press("u")
        expect(page.get_by_role("button", name="Undo")).to_have_count(0)

        (other := tab()).goto(office.link)
        other.goto(f"{client.base_url}/review/1")
        page.goto("/review/1")
        for key, text in (("d", "14.3.24"), ("f", "finnace")):
            page.keyboard.press(key), page.keyboard.type(text), page.keyboard.press("Escape")
        field(page, "Total").fill("1.234,50")
        page.keyboard.press("Escape"), page.keyboard.press("j")
        page.wait_for_url("/review/2")
        page.keyboard.press("k")
        page.wait_for_url("/review/1")
        page.keyboard.press("Enter")
        answer(page, "Use finance")
        says(page, "a.png is in finance")
        assert "finance/2024-03-14_a.png" in office.files("departments")
        assert client.get("/api/documents", params={"finding": "total=1234.50"}).json()[0]["id"] == 1

        field(other, "Department").fill("finance")
        field(other, "Note").fill("mine")
        other.keyboard.press("Enter")
        says(other, "Nothing was saved: owner has changed a.png meanwhile, and it is now in finance")
        expect(field(other, "Note")).to_have_value("mine")
        expect(other.get_by_role("button", name="Undo")).to_have_count(0)
        other.keyboard.press("Enter")
        says(other, "Saved")
        page.keyboard.press("u")
        says(page, "Nothing was undone")
    assert [row["status"] for row in office.rows()] == ["filed", "review", "filed"]
    assert len(office.rows("SELECT * FROM history WHERE document_id = 3")) == 1


def test_a_misfile_is_corrected_on_its_page_with_advice_only_while_it_is_true(office, desk):
    office.configure(desk={"port": 0}, settings=only("logo"), path="{{ sender }}_{{ name }}")
    office.teach("Alder Insurance", "finance")
    office.teach("Kestrel Freight", "legal")
    with desk() as (page, _):
        arrive(office, *((f"{n}.png", letter("Alder Insurance", seed=n)) for n in range(3)))
        advice = page.get_by_role("heading", name="Stop this from happening again")

        page.goto("/documents/1")
        field(page, "Department").fill("legal")
        page.keyboard.press("Enter")
        expect(advice).to_be_visible()
        expect(page.get_by_role("button", name="Remove this sample")).to_have_count(0)
        press(page, "Send its mail to legal")
        says(page, "now goes to legal")
        expect(advice).to_have_count(0)

        page.goto("/documents/2")  # rightly filed when it came
        expect(advice).to_have_count(0)
        field(page, "Sender").fill("Kestrel Freight")
        expect(field(page, "Department")).to_have_value("legal")
        page.get_by_label("Learn this sender").uncheck()
        press(page, "Save")
        says(page, "Saved")
        assert "legal/Kestrel Freight_1.png" in office.files("departments")
        specimens.logo("Alder Insurance", height=200).save(
            office.root / "logos/legal/Alder Insurance/good.png"
        )
        press(page, "Remove this sample")
        answer(page, "Remove this sample")
        says(page, "has been removed")
        expect(advice).to_have_count(0)
    assert "legal/Alder Insurance/good.png" in office.files("logos")


def test_pages_are_rearranged_a_rescan_is_compared_and_junk_is_discarded(office, desk):
    office.configure(desk={"port": 0}, settings=only())
    with desk() as (page, _):
        arrive(
            office,
            ("a.pdf", scan(1, "PDF", pages=4)),
            ("b.png", scan(2)),
            ("c.png", scan(3)),
            ("junk.txt", b"junk " * 9),
        )
        page.goto("/review/1")
        for tick, button, result in (
            ("Page 3", "Split before", "a-part2.pdf is in review"),
            ("Page 2", "Drop", "a-part1.pdf is in"),
        ):
            field(page, tick).check()
            with page.expect_navigation():
                press(page, button)
            says(page, result)
        page.get_by_label("Add the pages").fill("6")
        for button in ("Merge", "Turn right"):
            with page.expect_navigation():
                press(page, button)
        expect(page.locator(".strip li")).to_have_count(3)
        assert [(row["pages"], row["status"]) for row in office.rows()[-2:]] == [(3, "split"), (3, "review")]

        with Mailroom(office.config) as room, room.index.database.write() as connection:
            recording.link(connection, 3, LinkKind.FIRST_SCAN, 2)
        page.goto("/review/3")
        expect(page.get_by_alt_text("The first copy")).not_to_have_js_property("naturalWidth", 0)
        press(page, "Discard")
        says(page, "c.png is in the trash")
        (office.root / "review/b.png").unlink()
        page.goto("/review/2")
        press(page, "Discard")
        says(page, "b.png is in the trash")
        page.goto("/")
        press(page, "Discard")
        expect(page.locator("#figures")).to_contain_text(re.compile(r"1to review.*0could not be read", re.S))

        page.get_by_role("link", name="Trash").click()
        page.get_by_role("listitem").filter(has_text="c.png").get_by_role("button", name="Restore").click()
        says(page, "c.png is in review")
        page.get_by_label("Choose all").check()
        press(page, "Erase for good")
        answer(page, "Erase for good")
        expect(page.get_by_role("heading", name="The trash is empty")).to_be_visible()
    assert office.files("trash") == {}


def test_groups_show_every_member_and_senders_are_kept_in_order(office, desk):
    office.configure(desk={"port": 0}, settings=only("logo"))
    office.teach("Kestrel Freight", "finance")
    logo = {"name": "logo.png", "mimeType": "image/png", "buffer": encoded(specimens.logo("Northwind Bank"))}
    with desk() as (page, _):
        arrive(
            office,
            *(
                (f"{n}.png", letter(name, seed=n, dpi=100))
                for n, name in enumerate(["Halcyon Energy"] * 6 + ["Alder Insurance"] * 2)
            ),
        )
        page.goto("/groups")
        large, small = page.locator(".group").all()
        expect(large.locator(".tiles img")).to_have_count(6)
        field(small, "Sender").fill("Alder")
        field(large, "Sender").fill("Halcyon")
        field(large, "Department").fill("finance")
        page.keyboard.press("Enter")
        says(page, "filed 5 waiting scans too")
        expect(field(page, "Sender")).to_have_value("Alder")

        page.get_by_role("link", name="Senders", exact=True).click()
        page.get_by_label("Its logo").set_input_files(logo)
        field(page, "Sender").fill("Northwind")
        field(page, "Department").fill("finance")
        page.keyboard.press("Enter")
        says(page, "Learned Northwind")

        page.get_by_role("link", name="Halcyon").click()
        field(page, "Name").fill("Halcyon Energy")
        press(page, "Rename")
        says(page, "renamed")
        page.get_by_label("Is the same as").fill("Northwind")
        for button, result, logos in (
            ("Merge", "merged", 2),
            ("Remove this logo", "removed", 1),
            ("Forget", "forgotten", 1),
        ):
            press(page, button), answer(page, button)
            says(page, result)
            expect(page.get_by_role("button", name="Remove this logo")).to_have_count(logos)
        expect(page.get_by_role("link", name="6 documents")).to_be_visible()
        press(page, "Remove sender"), answer(page, "Remove sender")
        says(page, "Northwind has been removed")
    assert {path.rpartition("/")[0] for path in office.files("logos")} == {"finance/Kestrel Freight"}
