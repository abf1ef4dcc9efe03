"""Click to trace, measured through a running hub's API."""

import time

import numpy as np
import requests
import shapely

PATIENCE_SECONDS = 120
RETRY_SECONDS = 0.2


def measure(url: str, key: str, slug: str, roofs: list[shapely.Polygon]) -> dict:
    """One seeded click anywhere inside each roof, given in longitude and latitude. `key` is an organiser's.

    Mappers click on ground that was got ready ahead of them, so a first round waits for that, and a
    second one is scored and timed. A click that gets no outline scores 0. `mean_iou_aimed` is for a click
    in the middle of each roof, as mappers are told to give, and `mean_best_iou` for the best alternative.
    """
    random = np.random.default_rng(0)
    points = [_point_in(roof, random) for roof in roofs]
    middles = [list(shapely.maximum_inscribed_circle(roof).coords[0]) for roof in roofs]
    with requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {key}"
        address = f"{url.rstrip('/')}/api/projects/{slug}/trace/"
        for point in points:
            _click(session, address, point)
        answers = [_click(session, address, point) for point in points]
        aimed = [_click(session, address, point) for point in middles]
    ious, aimed_ious = (
        [
            [(outline & roof).area / (outline | roof).area for outline in outlines] or [0.0]
            for (outlines, _), roof in zip(each, roofs, strict=True)
        ]
        for each in (answers, aimed)
    )
    milliseconds = [1000 * seconds for _, seconds in answers]
    return {
        "mean_iou": float(np.mean([each[0] for each in ious])),
        "mean_iou_aimed": float(np.mean([each[0] for each in aimed_ious])),
        "mean_best_iou": float(np.mean([max(each) for each in ious])),
        "median_ms": float(np.median(milliseconds)),
        "p95_ms": float(np.percentile(milliseconds, 95)),
    }


def _point_in(roof: shapely.Polygon, random: np.random.Generator) -> list[float]:
    while True:
        point = random.uniform(roof.bounds[:2], roof.bounds[2:])
        if shapely.contains_xy(roof, *point):
            return point.tolist()


def _click(
    session: requests.Session, address: str, point: list[float]
) -> tuple[list[shapely.Polygon], float]:
    """The outlines, and the seconds until they came, with any wait for the hub to get ready."""
    started = time.perf_counter()
    while True:
        reply = session.post(address, json={"clicks": [{"at": point}]}, timeout=PATIENCE_SECONDS)
        seconds = time.perf_counter() - started
        if reply.ok:
            return [shapely.geometry.shape(each["geometry"]) for each in reply.json()["outlines"]], seconds
        if reply.status_code == 400:  # A roof may reach past the edge of the imagery.
            return [], seconds
        if reply.status_code != 409 or reply.json()["code"] != "getting_ready" or seconds > PATIENCE_SECONDS:
            raise RuntimeError(f"The hub did not trace at {point}: {reply.status_code} {reply.text}")
        time.sleep(RETRY_SECONDS)
