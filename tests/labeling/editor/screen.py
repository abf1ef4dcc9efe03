"""Works a map in the browser as a person would. Places are in metres east and north of a task's corner."""

import numpy as np
import shapely
from playwright.sync_api import Page, expect

from hub.geo.plane import to_plane, units_per_metre

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


class MapScreen:
    def __init__(self, page: Page, task):
        self.page, self.task = page, task
        self.map = page.locator("[data-extent]")
        expect(self.map).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).first

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def shows(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def click(self, *places):
        for place in places:
            self.page.mouse.click(*self.pixel(place))

    def tap(self, *places):
        for place in places:
            self.page.touchscreen.tap(*self.pixel(place))

    def holding(self, key, act, *arguments):
        self.page.keyboard.down(key)
        act(*arguments)
        self.page.keyboard.up(key)

    def swipe(self, start, end):
        """With one finger, between two pixels."""
        session = self.page.context.new_cdp_session(self.page)
        places = [start, *np.linspace(start, end, 5).tolist()]
        for kind, (x, y) in zip(["touchStart"] + ["touchMove"] * 5, places, strict=True):
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def kept(self):
        """The kinds of thing that the browser has stored."""
        keys = self.page.evaluate(
            """() => new Promise((resolve) => {
              indexedDB.open("trainathon-1").onsuccess = ({ target: { result: db } }) => {
                const request = db.transaction("shelf").objectStore("shelf").getAllKeys();
                request.onsuccess = () => resolve(request.result);
              };
            })"""
        )
        return sorted(key.split()[1] for key in keys)

    def drag(self, start, end):
        mouse = self.page.mouse
        mouse.move(*self.pixel(start))
        mouse.down()
        mouse.move(*self.pixel(end), steps=4)
        mouse.up()

    def pixel(self, place):
        self.map.scroll_into_view_if_needed()
        west, south, east, north = map(float, self.map.get_attribute("data-extent").split(","))
        box = self.map.bounding_box()
        corner, scale = to_plane(self.task.geometry).bounds[:2], units_per_metre(self.task.geometry)
        x, y = (origin + scale * metres for origin, metres in zip(corner, place, strict=True))
        return (
            box["x"] + box["width"] * (x - west) / (east - west),
            box["y"] + box["height"] * (north - y) / (north - south),
        )

    def in_metres(self, geometry):
        corner, scale = to_plane(self.task.geometry).bounds[:2], units_per_metre(self.task.geometry)
        return shapely.transform(to_plane(geometry), lambda points: (points - corner) / scale)

    def has_corners(self, geometry, *corners, within=0.3):
        """Whether a stored geometry has just these corners, as nearly as a click can place them."""
        stored, wanted = self.in_metres(geometry), shapely.Polygon(corners)
        same_count = shapely.get_num_coordinates(stored) == len(corners) + 1
        return same_count and shapely.hausdorff_distance(stored, wanted) < within

    def draw_one(self):
        self.press("Rectangle")
        self.click((10, 20), (20, 20), (15, 30))
        self.shows("1 building outlined")

    def is_the_one(self, label):
        """Whether it is what `draw_one` drew."""
        return self.has_corners(label.geometry, (10, 20), (20, 20), (20, 30), (10, 30))

    def submit(self):
        """Submits, and returns the stored labels in the order they were sent."""
        self.press("Submit")
        self.shows("Submitted for review")
        return self.stored_labels()

    def stored_labels(self):
        self.task.refresh_from_db()
        return list(self.task.latest.labels.order_by("pk"))
