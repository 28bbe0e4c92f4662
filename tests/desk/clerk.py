"""What a person does in a browser."""

from playwright.sync_api import expect


def says(page, text):
    expect(page.locator("#toast")).to_contain_text(text)
    page.wait_for_load_state()


def _ready(control):
    """Once its page's scripts have run. No person is as quick as a test."""
    control.wait_for()
    control.page.wait_for_load_state()
    return control


def press(page, name):
    _ready(page.get_by_role("button", name=name).first).click()


def answer(page, name):
    page.get_by_role("dialog").get_by_role("button", name=name).click()


def field(page, label):
    return _ready(page.get_by_label(label, exact=True).first)


def shown(page, number=1):
    """The page's picture, once it is there."""
    image = page.locator("#canvas").get_by_alt_text(f"Page {number}")
    expect(image).not_to_have_js_property("naturalWidth", 0)
    expect(image).to_have_js_property("complete", True)
    return image


def drag(page, x, y, width, height):
    page.locator("#canvas").evaluate("() => scrollTo(0, 0)")
    sheet = page.locator("#canvas").bounding_box()
    page.mouse.move(sheet["x"] + x * sheet["width"], sheet["y"] + y * sheet["height"])
    page.mouse.down()
    page.mouse.move(
        sheet["x"] + (x + width) * sheet["width"], sheet["y"] + (y + height) * sheet["height"], steps=3
    )
    page.mouse.up()
