"""A server of imagery on loopback: files by range, map tiles, and a STAC API like OpenAerialMap's."""

import contextlib
import io
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import rasterio
import shapely
from PIL import Image
from rio_tiler.errors import TileOutsideBounds
from rio_tiler.io import Reader

from hub.imagery.coverage import extent

COG = "image/tiff; application=geotiff; profile=cloud-optimized"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(None)

    def do_POST(self):
        self.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def answer(self, query):
        server, path = self.server, self.path.partition("?")[0]
        server.requests.append((path, query))
        trouble = server.troubles.pop(0) if server.troubles else None
        if trouble == "drop":
            return
        if trouble == "silence":
            server.ended.wait()
        elif trouble:
            self.send(b"", trouble, {"Retry-After": "0"})
        elif path == "/stac/search":
            self.send(json.dumps(self.page(query)).encode())
        elif path in server.documents:
            self.send(json.dumps(server.documents[path]).encode())
        elif tile := re.fullmatch(r"/(xyz|tms)/(.+)/(\d+)/(\d+)/(\d+)\.(png|jpeg)", path):
            self.tile(tile[1], tile[2], *map(int, tile.group(3, 4, 5)), tile[6])
        elif (file := server.folder / path.removeprefix("/files/")).is_file():
            self.file(file.read_bytes())
        else:
            self.send(b"", 404)

    def page(self, query):
        """As stac-fastapi pages a POST: the link's body is the whole next request."""
        area, start = shapely.geometry.shape(query["intersects"]), int(query.get("token", 0))
        since, until = query.get("datetime", "../..").split("/")
        found = [
            item
            for item in self.server.items
            if area.intersects(shapely.geometry.shape(item["geometry"]))
            and item["collection"] in query.get("collections", [item["collection"]])
            and since <= item["properties"]["start_datetime"] <= until.replace("..", "~")
        ]
        end = start + self.server.page_size
        onward = {
            "rel": "next",
            "method": "POST",
            "href": "/stac/search",
            "body": query | {"token": str(end)},
        }
        return {
            "type": "FeatureCollection",
            "features": found[start:end],
            "links": [onward] * (end < len(found)),
        }

    def tile(self, scheme, name, zoom, x, y, form):
        try:
            with Reader(str(self.server.folder / name)) as reader:
                tile = reader.tile(x, 2**zoom - 1 - y if scheme == "tms" else y, zoom)
        except TileOutsideBounds:
            return self.send(b"", 404)
        if zoom <= self.server.deepest:
            return self.send(tile.render(img_format=form.upper()))
        if not self.server.has_placeholder:
            return self.send(b"", 404)
        Image.new("RGB", (256, 256), "grey").save(body := io.BytesIO(), form)
        return self.send(body.getvalue())

    def file(self, body):
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        if not (wanted and self.server.has_ranges):
            return self.send(body)
        start, end = int(wanted[1]), min(int(wanted[2]), len(body) - 1)
        return self.send(body[start : end + 1], 206, {"Content-Range": f"bytes {start}-{end}/{len(body)}"})

    def send(self, body, status=200, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.server.sent += len(body)
        with contextlib.suppress(ConnectionError):
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class ImageryServer(ThreadingHTTPServer):
    """`troubles` are the next answers: a status, "drop", "silence", or None for a sound one."""

    request_queue_size = 64

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder, self.address = folder, f"127.0.0.1:{self.server_port}"
        self.url, self.ended = f"http://{self.address}", threading.Event()
        self.requests, self.troubles, self.items, self.sent = [], [], [], 0
        self.page_size, self.deepest, self.has_ranges, self.has_placeholder = 2, 19, True, False
        shared = {"type": "Collection", "license": "CC-BY-4.0", "providers": [{"name": "OpenAerialMap"}]}
        self.documents = {"/stac/collections/openaerialmap": shared}

    def add_item(self, file, date="2024-05-01", assets=None, collection="openaerialmap", **properties):
        """List one of the folder's rasters, and give its item's address."""
        name = f"scene{len(self.items)}"
        with rasterio.open(self.folder / file) as raster:
            geometry = shapely.geometry.mapping(extent(raster, file))
        parent = f"/stac/collections/{collection}"
        item = {
            "type": "Feature",
            "stac_version": "1.0.0",
            "id": name,
            "collection": collection,
            "geometry": geometry,
            "properties": {"datetime": None, "start_datetime": f"{date}T09:00:00Z", "gsd": 0.3, **properties},
            "assets": {
                key: {"href": f"{self.url}/files/{each}", "type": COG, "roles": ["data"]}
                for key, each in (assets or {"visual": file}).items()
            }
            | {"thumbnail": {"href": f"{self.url}/files/none.png", "type": "image/png"}},
            "links": [
                {"rel": "self", "href": f"{self.url}{parent}/items/{name}"},
                {"rel": "collection", "href": self.url + parent},
            ],
        }
        self.items.append(item)
        self.documents[f"{parent}/items/{name}"] = item
        return item["links"][0]["href"]


@contextlib.contextmanager
def serving_imagery(folder, settings=None):
    """With the settings, it stands in for OpenAerialMap, and the hub may fetch from it."""
    with ImageryServer(folder) as server:
        if settings:
            settings.IMAGERY_CATALOG, settings.ALLOWED_SOURCES = f"{server.url}/stac", [server.address]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.ended.set()
            server.shutdown()
