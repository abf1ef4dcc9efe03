import re
from pathlib import Path

from PIL import ImageColor

from tests.axe import serious_findings

STYLES = Path(__file__).parents[3] / "hub/pages/static/hub.css"
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}


def test_every_page_is_accessible_on_a_laptop_and_fits_a_phone(open_page, pages):
    # In French, whose words are longer than English ones.
    tabs = {user: open_page(user, "/healthz", locale="fr") for user in set(pages.values())}
    found = []
    for address, user in pages.items():
        page = tabs[user]
        page.goto(address)
        for size in (LAPTOP, PHONE):
            page.set_viewport_size(size)
            found += [f"{address} at {size['width']}: {each}" for each in serious_findings(page)]
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            found.append(f"{address} is wider than a phone")
    assert found == []


def test_a_fault_is_found_beside_a_forms_errors(open_page):
    page = open_page(None, "/sign-up/")
    page.locator("main form").evaluate("form => form.noValidate = true")
    page.get_by_role("button", name="Sign up").click()
    page.get_by_text("This field is required.").first.wait_for()
    assert serious_findings(page) == []
    page.locator(".brand img").evaluate("image => image.removeAttribute('alt')")
    assert [each.split()[0] for each in serious_findings(page)] == ["image-alt"]


def luminance(colour):
    channels = [each / 255 for each in ImageColor.getrgb(colour)]
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_the_focus_ring_stands_out_from_every_background():
    styles = STYLES.read_text("utf-8")
    colours = dict(re.findall(r"--([\w-]+): (#\w+)", styles))
    ring = colours[re.search(r":focus-visible \{ outline: [^;]*--(\w+)", styles)[1]]
    grounds = [colours[name] for name in ("paper", "card", "accent-soft", "warn-soft")]
    grounds += re.findall(r"^\.(?:map|notice\.error) \{.*background: (#\w+)", styles, re.MULTILINE)
    for ground in grounds:
        darker, lighter = sorted([luminance(ring), luminance(ground)])
        assert (lighter + 0.05) / (darker + 0.05) >= 3, ground
