"""An Overpass server on loopback. It knows the part of Overpass QL that selects by a tag and a box."""

import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import shapely

from tests.osm_data import Map

QUERY = re.compile(r"\[out:xml]\[timeout:\d+];\((.*)\);\(\._;>;\);out body;")
SELECTOR = re.compile(r'(way|relation)\["([^"]+)"](?:\["type"~"([^"]+)"])?\(([-\d.,]+)\)')
TIMED_OUT = "runtime error: Query timed out in &quot;query&quot; at line 1 after 121 seconds."


class Overpass(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/interpreter"
        self.map, self.boxes = Map(), []
        # What the next requests get in place of their answer: a status, a whole body, or None for the answer.
        self.mishaps = []
        self.widest = 360

    def answer(self, query):
        ways, relations, data = set(), set(), self.map
        for statement in filter(None, QUERY.fullmatch(query)[1].split(";")):
            kind, key, types, edges = SELECTOR.fullmatch(statement).groups()
            south, west, north, east = map(float, edges.split(","))
            box = shapely.box(west, south, east, north)
            lines = {
                way: shapely.LineString([data.nodes[n] for n in refs]) for way, (refs, _) in data.ways.items()
            }
            inside = {way for way, line in lines.items() if line.intersects(box)}
            if kind == "way":
                ways |= {way for way in inside if key in data.ways[way][1]}
            for number, (members, tags) in data.relations.items() if kind == "relation" else ():
                own = {way for way, _role in members}
                if key in tags and re.search(types, tags["type"]) and own & inside:
                    relations.add(number)
                    ways |= own
        self.boxes.append(box)
        if max(east - west, north - south) > self.widest:
            return reply(data.elements(sorted(ways)[:1], ()) + f"<remark> {TIMED_OUT} </remark>")
        return reply(data.elements(ways, relations))


def reply(elements):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<osm version="0.6" generator="Overpass API">\n'
        f'<note>ODbL</note>\n<meta osm_base="2026-01-01T00:00:00Z"/>\n\n{elements}\n\n</osm>\n'
    )


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        (query,) = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["data"]
        mishap = self.server.mishaps.pop(0) if self.server.mishaps else None
        if callable(mishap):
            return mishap()
        status = mishap if isinstance(mishap, int) else 200
        self.send_response(status)
        self.send_header("Content-Type", "application/osm3s+xml" if status == 200 else "text/html")
        self.end_headers()
        return self.wfile.write((self.server.answer(query) if mishap is None else str(mishap)).encode())

    def log_message(self, *args):
        pass
