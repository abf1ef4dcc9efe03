"""OpenStreetMap data as text, and what the hub reads from it."""

import shapely

from hub.footprints.found import Account
from hub.footprints.osm.reading import Wanted, read_osm
from hub.progress import silent

WORLD = shapely.box(-180, -85, 180, 85)


def osm_things(path, key, as_lines=False, area=WORLD):
    """The name, shape and tags of each thing, and the account of the rest."""
    account = Account()
    found = read_osm([path], path.name, Wanted(key, as_lines, area, bool), account, silent)
    return [
        row for each in found for row in zip(each.names, each.shapes.shapes(), each.tags, strict=True)
    ], account


class Map:
    """Nodes, ways and relations by id, each as XML."""

    def __init__(self):
        self.nodes, self.ways, self.relations = {}, {}, {}

    def way(self, number, shape, **tags):
        corners = shapely.get_coordinates(shape).tolist()
        refs = [number * 1000 + corners.index(each) for each in corners]
        self.nodes |= dict(zip(refs, corners, strict=True))
        self.ways[number] = refs, tags

    def multipolygon(self, number, outer, inner, **tags):
        members = [(way, "outer") for way in outer] + [(way, "inner") for way in inner]
        self.relations[number] = members, {"type": "multipolygon", **tags}

    def elements(self, ways, relations):
        nodes = sorted({ref for way in ways for ref in self.ways[way][0]})
        lines = ['<node id="{}" lon="{:.7f}" lat="{:.7f}"/>'.format(n, *self.nodes[n]) for n in nodes]
        for number in sorted(ways):
            refs, tags = self.ways[number]
            inside = "".join(f'<nd ref="{ref}"/>' for ref in refs)
            lines.append(f'<way id="{number}">{inside}{_tags(tags)}</way>')
        for number in sorted(relations):
            members, tags = self.relations[number]
            inside = "".join(f'<member type="way" ref="{way}" role="{role}"/>' for way, role in members)
            lines.append(f'<relation id="{number}">{inside}{_tags(tags)}</relation>')
        return "\n".join(lines)

    def save(self, path):
        path.write_text(f'<osm version="0.6">{self.elements(self.ways, self.relations)}</osm>', "utf-8")
        return path


def _tags(tags):
    return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
