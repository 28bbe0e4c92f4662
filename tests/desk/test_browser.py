import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from sortroom import specimens
from tests.office import encoded, eventually, letter, only
from tests.servers import program

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=30_000)


@pytest.fixture
def page():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page, complaints = browser.new_page(viewport={"width": 1280, "height": 900}), []
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", lambda message: complaints.append(message.text))  # CSP violations and failed loads
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
        browser.close()
    assert complaints == []


@pytest.fixture
def desk(office, serve, page):
    @contextmanager
    def running():
        with serve(office) as served:
            yield served
            page.wait_for_load_state("networkidle")  # or the daemon would stop under a picture

    return running


def type_keys(page, keys):
    page.wait_for_load_state()
    for key in keys:
        page.keyboard.press("Tab" if key == "\t" else key)


def says(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def test_a_clerk_uploads_teaches_searches_and_undoes(office, desk, page):
    office.configure(desk={"port": 0}, settings=only("logo", "text"), path="{{ name }}", settle_seconds=5)
    bodies = ["Your meter was read.", "The turbine is ready.", "The tariff changes."]
    files = [
        {"name": f"{n}.png", "mimeType": "image/png", "buffer": letter("Halcyon Energy", body=body, seed=n)}
        for n, body in enumerate(bodies)
    ]
    with desk() as (link, _):
        page.goto(link)
        page.get_by_label("Drop scans here").set_input_files(files)
        says(page, "3 scans added")
        assert [row["status"] for row in office.wait_for(3)] == ["review"] * 3

        page.get_by_role("navigation").get_by_role("link", name="Review").click()
        page.wait_for_function("() => document.querySelector('#canvas img')?.naturalWidth > 0")
        sheet = page.locator("#canvas").bounding_box()
        page.mouse.move(sheet["x"] + 0.09 * sheet["width"], sheet["y"] + 0.04 * sheet["height"])
        page.mouse.down()
        page.mouse.move(sheet["x"] + 0.56 * sheet["width"], sheet["y"] + 0.135 * sheet["height"], steps=4)
        page.mouse.up()
        assert [*map(float, page.input_value("#box").split(","))] == pytest.approx(
            [0.09, 0.04, 0.47, 0.095], abs=0.005
        )
        type_keys(page, "Halcyon Energy\tfacilities\n")
        says(page, "filed 3 waiting scans in facilities")
        expect(page.get_by_role("heading", name="Nothing waits for review")).to_be_visible()
        assert set(office.files("departments")) == {f"facilities/{n}.png" for n in range(3)}

        eventually(lambda: all(row["text"] for row in office.rows()))
        page.get_by_role("link", name="Search").click()
        page.get_by_role("searchbox").fill("turbine")
        page.keyboard.press("Enter")
        expect(page.locator(".results mark")).to_have_text("turbine")
        page.locator(".results a").click()
        page.get_by_label("Department").fill("legal")
        page.get_by_role("button", name="Move", exact=True).click()
        says(page, "Filed 1.png in legal")
        page.get_by_role("status").get_by_role("button", name="Undo").click()
        says(page, "Undone")
        assert set(office.files("departments")) == {f"facilities/{n}.png" for n in range(3)}


def test_the_desk_works_by_keyboard_alone(office, desk, page):
    office.configure(desk={"port": 0}, settings=only("logo"), path="{{ name }}")
    office.teach("Kestrel Freight", "logistics")
    carried, mark = specimens.letter("Quarry Print Works"), specimens.logo("Kestrel Freight", height=110)
    carried.paste(mark, (150, 1540), mark)
    office.drop("a.png", encoded(carried))

    def press(keys, result):
        type_keys(page, keys)
        says(page, result)

    with desk() as (link, _):
        office.wait_for(1)
        page.goto(link)
        type_keys(page, "\t\t\t\t\n")
        page.wait_for_url(re.compile("/review/1"))
        press("a", "Filed a.png in logistics")
        press("u", "a.png is in review")
        press("d02022024\n", "The date is now 2024-02-02")
        press("fprinting\n", "Filed a.png in printing")
        press("u", "a.png is in review")
        page.wait_for_load_state()
        assert page.input_value("#box") == ""
        page.keyboard.press("b"), page.keyboard.press("ArrowRight")
        before = page.input_value("#box").split(",")
        for key in ("ArrowLeft", "Shift+ArrowRight", "Shift+ArrowRight"):
            page.keyboard.press(key)
        after = page.input_value("#box").split(",")
        assert [float(a) - float(b) for a, b in zip(after, before, strict=True)] == pytest.approx(
            [-0.005, 0, 0.01, 0]
        )
        press("tQuarry\tprinting\n", "Taught Quarry")
    assert (office.rows()[0]["sender"], office.rows()[0]["document_date"]) == ("Quarry", "2024-02-02")


def test_senders_are_added_and_a_misfile_offers_to_mend_its_sample(office, desk, page):
    office.configure(desk={"port": 0}, settings=only("logo"))
    for seed, company in enumerate(["Alder Insurance", "Halcyon Energy", "Halcyon Energy"]):
        office.drop(f"{seed}.png", letter(company, seed=seed))
    logo = {"name": "logo.png", "mimeType": "image/png", "buffer": encoded(specimens.logo("Alder Insurance"))}
    with desk() as (link, client):
        office.wait_for(3)
        page.goto(link)
        page.get_by_role("link", name="Senders").click()
        page.get_by_label("Its logo").set_input_files(logo)
        page.get_by_label("Sender", exact=True).click()
        type_keys(page, "Alder\tfinance\n")
        says(page, "filed 1 waiting scan in finance")

        page.get_by_role("link", name="Find new senders").click()
        page.get_by_label("Sender", exact=True).click()
        type_keys(page, "Halcyon\tfacilities\n")
        says(page, "filed 2 waiting scans")

        [misfiled] = client.get("/api/documents", params={"sender": "Alder"}).json()
        client.post(f"/api/documents/{misfiled['id']}/move", json={"department": "legal"})
        page.goto(f"{client.base_url}/documents/{misfiled['id']}")
        page.get_by_role("button", name="Send its mail to legal").click()
        says(page, "now goes to legal")

        page.get_by_role("link", name="Senders").click()
        page.get_by_text("Move or remove").first.click()
        page.get_by_role("button", name="Remove sender").click()
        says(page, "Halcyon has been removed")
    assert {path.rpartition("/")[0] for path in office.files("logos")} == {"legal/Alder"}
