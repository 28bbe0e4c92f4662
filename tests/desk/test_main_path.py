"""In Chromium behind nginx with TLS, and in Firefox."""

import re
import subprocess
from contextlib import contextmanager, suppress

from marionette_driver import By, errors, keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from sortroom import specimens
from tests import servers
from tests.desk.clerk import answer, field, press, says, shown
from tests.office import REPOSITORY, eventually, only


def letters(office):
    paths = [office.root / f"{n}.png" for n in range(2)]
    for seed, body in enumerate(["Your meter was read.", "The turbine is ready."]):
        letter = specimens.letter(
            "Halcyon Energy", body=body, letterhead="Halcyon Energy Ltd\nTel 020 7946 0011", seed=seed
        )
        letter.save(paths[seed], dpi=letter.info["dpi"])
    return paths


def main_path(office, page):
    page.get_by_label("Drop scans").set_input_files(letters(office))
    expect(page.locator("#uploads .badge")).to_have_text(["review", "review"])
    eventually(lambda: all(row["text"] for row in office.rows()))

    page.get_by_role("navigation").get_by_role("link", name="Review").click()
    shown(page)
    expect(field(page, "Sender")).to_have_value(re.compile("halcyon", re.I))
    expect(page.locator("#lesson")).to_contain_text(re.compile("It will learn this logo.*7946 0011"))
    field(page, "Sender").fill("Halcyon")
    field(page, "Department").fill("facilities")
    page.keyboard.press("Enter")
    answer(page, "Create facilities")
    says(page, "Learned Halcyon. That filed 1 waiting scan too")
    expect(page.get_by_role("heading", name="Nothing waits for review")).to_be_visible()
    assert set(office.files("departments")) == {"facilities/0.png", "facilities/1.png"}

    page.get_by_role("link", name="Search").click()
    page.get_by_role("searchbox").fill("turbine")
    page.keyboard.press("Enter")
    page.locator(".results mark").click()
    expect(page.locator("#canvas .hit")).to_have_count(1)

    page.keyboard.press("u")  # two pages later
    says(page, "Undone")
    assert (office.files("departments"), office.files("logos")) == ({}, {})
    press(page, "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def configure(office, **desk):
    office.configure(
        desk=desk, settings=only("logo", "letterhead", "imprint", "text"), path="{{ name }}", settle_seconds=5
    )


def test_behind_nginx_with_tls_as_the_docs_set_it_up(office, serve, tab, tmp_path):
    inner, outer = servers.free_port(), servers.free_port()
    configure(office, port=inner, url=f"https://localhost:{outer}")
    certificate = servers.certificate(tmp_path / "office.crt", "DNS:localhost")
    [block] = re.findall(r"```nginx\n(.*?)```", (REPOSITORY / "docs/desk.md").read_text(), re.S)
    for theirs, ours in {
        "443": f"127.0.0.1:{outer}",
        ":8470": f":{inner}",
        "/etc/ssl": str(certificate.parent),
    }.items():
        block = block.replace(theirs, ours, 1 if theirs == "443" else -1)
    with office.daemon(), servers.nginx(tmp_path, block):
        link = eventually(lambda: re.search(r"https://\S+token=\S+\n", office.log))[0].strip()
        (page := tab(ignore_https_errors=True)).goto(link)
        assert [cookie["secure"] for cookie in page.context.cookies()] == [True]
        main_path(office, page)


@contextmanager
def firefox(profile):
    """By Mozilla's own driver: Playwright needs a build of its own."""
    port = servers.free_port()
    profile.mkdir()
    nowhere = {"network.proxy.type": 1, "network.proxy.http_port": 1, "network.proxy.ssl_port": 1}
    nowhere |= {"network.proxy.http": "127.0.0.1", "network.proxy.ssl": "127.0.0.1"}  # for all but loopback
    preferences = {"marionette.port": port, **nowhere}
    (profile / "user.js").write_text(
        "".join(f"user_pref({name!r}, {value!r});" for name, value in preferences.items())
    )
    command = [
        servers.program("firefox-esr"),
        "--headless",
        "--marionette",
        "--no-remote",
        "--profile",
        profile,
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: servers.listens(port))
            (browser := Marionette(port=port)).start_session()
            yield browser
            browser.delete_session()
        finally:
            process.kill()


def test_in_firefox(office, serve, tmp_path):
    def find(selector, text=""):
        def look():
            with suppress(errors.MarionetteException):  # the page is being replaced
                return next(
                    (e for e in browser.find_elements(By.CSS_SELECTOR, selector) if text in e.text), None
                )

        return eventually(look)

    configure(office, port=0)
    with serve(office) as (link, _), firefox(tmp_path / "profile") as browser:
        browser.navigate(link)
        find("#drop input").send_keys("\n".join(map(str, letters(office))))
        find("#uploads li + li .review")
        find("nav a", "Review").click()
        find("#lesson", "It will learn this logo")
        find("[name=sender]").clear()
        find("[name=sender]").send_keys(f"Halcyon{keys.Keys.TAB}facilities{keys.Keys.ENTER}")
        find("dialog button", "Create facilities").click()
        find("#toast", "That filed 1 waiting scan too")
        assert set(office.files("departments")) == {"facilities/0.png", "facilities/1.png"}

        eventually(lambda: all(row["text"] for row in office.rows()))
        find("nav a", "Search").click()
        find("[type=search]").send_keys(f"turbine{keys.Keys.ENTER}")
        find(".results mark").click()
        find("#canvas .hit")
        browser.go_back()
        browser.go_back()
        assert find("[type=search]").get_property("value") == ""
        find("body").send_keys("u")
        find("#toast", "Undone")
    assert office.files("departments") == {}
