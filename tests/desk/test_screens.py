import base64
import re

from playwright.sync_api import expect

from sortroom_daemon.desk.api.shapes import SMALL_PILE
from tests.desk.clerk import answer, field, press, says
from tests.letterhead.mail import BIRCH, invoice
from tests.office import eventually, only, scan

DROP = """([name, content]) => {  // no driver can drag a real folder
  const file = new File([Uint8Array.fromBase64(content)], name);
  const leaf = { isFile: true, fullPath: `/week/monday/${name}`, file: (take) => take(file) };
  const reader = (entries) => ({ readEntries: (take) => take(entries.splice(0)) });
  const folder = (entry) => ({ isDirectory: true, createReader: () => reader([entry]) });
  const item = { webkitGetAsEntry: () => folder(folder(leaf)), getAsFile: () => null };
  document.ondrop({ preventDefault() {}, dataTransfer: { items: [item] } });
}"""


def upload(page, **files):
    page.get_by_label("Drop scans").set_input_files(
        [
            {"name": name.replace("_", "."), "mimeType": "", "buffer": content}
            for name, content in files.items()
        ]
    )


def test_every_upload_arrives_or_is_named_and_the_overview_follows(office, serve, tab):
    office.plain(desk={"port": 0}, limits={"megabytes": 0.1}, settle_seconds=5, incomplete_seconds=900)
    page, held = tab(), []
    with serve(office) as (link, client):
        page.goto(link)
        page.route("**/api/scans", lambda route: held.append(route))
        upload(page, a_png=scan(1), large_png=bytes(200_000), broken_pdf=scan(2, "PDF")[:900])
        eventually(lambda: page.wait_for_timeout(20) or held)
        upload(page, again_png=scan(1))
        page.evaluate(DROP, ["deep.png", base64.b64encode(scan(3)).decode()])
        held.pop().continue_()
        page.unroute("**/api/scans")
        results = [
            "a.png post",
            "large.png not uploaded",
            "broken.pdf failed",
            "again.png duplicate",
            "monday/deep.png post",
        ]
        expect(page.locator("#uploads li")).to_contain_text(results)
        expect(page.locator("#failures")).to_contain_text("broken.pdf")

        page.route("**/api/scans", lambda route: held.append(route))
        upload(page, b_png=scan(4), c_png=scan(5))
        page.goto(f"{client.base_url}/search")
        says(page, "Not uploaded: b.png, c.png")
        for route in held:
            route.abort()

        page.get_by_role("link", name="Overview").click()
        office.inbox.rename(office.root / "away")
        expect(page.locator("#notices")).to_contain_text("Paused. The inbox inbox cannot be read")
        (office.root / "away").rename(office.inbox)
        expect(page.locator("#notices")).to_be_hidden()
    expect(page.get_by_role("alert")).to_contain_text("Sortroom does not answer")


def test_search_agrees_with_its_form_and_changes_many_at_once(office, desk):
    office.plain(desk={"port": 0})
    with desk() as (page, client):
        for number, department in enumerate(["R.  and D", "Acme Ltd.", "R.  and D"], 1):
            office.drop(f"{number}.png", scan(number))
            office.wait_for(number)
            form = {
                "department": department,
                "values": {"total": f"{number}0", "date": f"2024-01-0{4 - number}"},
            }
            client.post(f"/api/documents/{number}/confirm", json=form).raise_for_status()
        names = page.locator(".results li strong")
        page.goto("/search")
        expect(names).to_have_text(["1.png", "2.png", "3.png"])
        for option, count in ((1, "1 document"), (2, "2 documents")):
            page.get_by_label("Department").first.select_option(index=option)
            press(page, "Search")
            expect(page.locator(".bulk")).to_contain_text(count)
        page.go_back()
        expect(names).to_have_text(["2.png"])
        expect(page.get_by_label("Department").first).to_have_value(re.compile("Acme Ltd"))

        page.goto("/search")
        page.locator("[name=sort]").select_option("total")
        field(page, "Total from").fill("15")
        press(page, "Search")
        expect(names).to_have_text(["3.png", "2.png"])
        page.get_by_label("Choose all").check()
        field(page, "Field").fill("paid")
        field(page, "Value").fill("yes")
        page.keyboard.press("Enter")
        says(page, "Changed 2 documents")
        page.get_by_label("Choose all").check()
        field(page, "Move to").fill("post")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        assert len(client.get("/api/documents", params={"finding": "paid", "department": "post"}).json()) == 2

        field(page, "From").fill("soon")
        press(page, "Search")
        expect(page.get_by_role("alert")).to_contain_text("is not a date")
        page.goto("/documents/1")
        with page.expect_download() as download:
            page.get_by_role("link", name="searchable PDF").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")


def test_the_owner_invites_a_member_who_annotates_and_hands_back(office, desk, tab):
    office.plain(desk={"port": 0})
    office.drop("a.png", scan(1))
    with desk() as (page, _):
        office.wait_for(1)
        page.get_by_role("link", name="Users").click()
        field(page, "Name").fill("Paula")
        page.get_by_label("post").check()
        press(page, "Add and invite")
        (paula := tab()).goto(page.get_by_label("To copy").input_value())
        answer(page, "Close")
        paula.get_by_label("Choose a password").fill("correct horse")
        press(paula, "Save and sign in")
        press(paula, "Sign out")
        field(paula, "Name").fill("paula")
        paula.get_by_label("Password").fill("correct horse")
        press(paula, "Sign in")

        expect(paula.get_by_role("navigation")).to_have_text("Search")
        paula.get_by_role("link", name="a.png").click()
        field(paula, "Note").fill("seen")
        paula.keyboard.press("Enter")
        expect(paula.locator(".history")).to_contain_text("by Paula")
        press(paula, "Hand it back")
        expect(paula.get_by_role("heading", name="Nothing found")).to_be_visible()

        paula.get_by_role("link", name="Paula").click()
        paula.wait_for_url("**/account")
        press(paula, "Make a token"), answer(paula, "Close")
        press(paula, "Revoke"), answer(paula, "Revoke")
        says(paula, "revoked")
        press(page, "Remove"), answer(page, "Remove")
        says(page, "Paula has been removed")
        paula.reload()
        expect(paula.get_by_role("heading", name="Sign in")).to_be_visible()
    assert office.rows()[0]["reason"] == "Paula handed it back from post"


def test_a_typed_department_outlives_saving_a_scan_that_stays_in_review(office, desk):
    office.configure(desk={"port": 0}, settings=only())
    office.drop("a.png", scan())
    office.drain()
    with desk() as (page, _):
        page.get_by_role("navigation").get_by_role("link", name="Review").click()
        field(page, "Department").fill("finance")
        field(page, "Number").fill("A-17")
        press(page, "Save, and leave it in review")
        says(page, "Saved")
        expect(field(page, "Department")).to_have_value("finance")
    assert office.rows()[0]["status"] == "review"
    assert office.rows("SELECT value FROM findings WHERE key = 'document_number'") == [{"value": "A-17"}]


def test_naming_a_sender_leaves_a_large_pile_to_the_daemon(office, desk):
    office.configure(desk={"port": 0}, settings=only("logo", "letterhead"))
    for number in range(SMALL_PILE + 2):
        office.drop(f"{number}.pdf", invoice(BIRCH))
    office.drain()
    with desk() as (_, client):
        form = {"sender": "Birchwood", "department": "finance"}
        reply = client.post("/api/documents/1/confirm", json=form).raise_for_status().json()
        assert reply["still_checking"] > 0
        eventually(lambda: {row["status"] for row in office.wait_for(SMALL_PILE + 2)} == {"filed"})
    assert len(office.files("departments/finance")) == SMALL_PILE + 2
