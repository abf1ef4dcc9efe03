"""Steps that the bridges' tests share."""

from xml.etree import ElementTree

import shapely
from django.core.files.uploadedfile import SimpleUploadedFile
from shapely.affinity import scale

from labeling.tasks.models import Suggestion
from labeling.tasks.suggestions import replace_suggestions
from tests import play


def suggest(task, shapes):
    found = [Suggestion(model_id=1, geometry=each, class_name="building", confidence=0.8) for each in shapes]
    replace_suggestions(task, 1, found)
    task.refresh_from_db()
    return found


def lend_footprint(task, mapper):
    """One of the task's footprints, on its eastern border, is drawn by the neighbour. Gives the neighbour."""
    east = play.task_at(task.project, 1, 1)
    play.map_task(east, mapper, [play.add_footprint(task.project, play.box_in(east, -6, 20)).geometry])
    return east


def courtyard(shape):
    return shapely.Polygon(shape.exterior, [scale(shape, 0.4, 0.4, origin="centroid").exterior])


def apart(one, other):
    """In centimetres, roughly."""
    return shapely.hausdorff_distance(one, other) * 1.1e7


class Layer:
    """An .osm file, edited and saved as JOSM does it."""

    def __init__(self, body):
        self.root = ElementTree.fromstring(body)
        self.last = -100_000

    def tagged(self, key, value=None):
        wanted = f"tag[@k='{key}']" + (f"[@v='{value}']" if value else "")
        return [each for each in self.root if each.find(wanted) is not None]

    def started_as(self, kind, row):
        (found,) = self.tagged("trainathon:start", f"{kind}-{row.pk}")
        return found

    def tags(self, element):
        return {tag.get("k"): tag.get("v") for tag in element.iter("tag")}

    def tag(self, element, **tags):
        element.set("action", "modify")
        for key, value in tags.items():
            for old in element.findall(f"tag[@k='{key}']"):
                element.remove(old)
            if value is not None:
                ElementTree.SubElement(element, "tag", k=key, v=value)
        return element

    def nodes(self, way):
        return [self.root.find(f"node[@id='{each.get('ref')}']") for each in way.iter("nd")]

    def line(self, way):
        return shapely.LineString(
            [(float(each.get("lon")), float(each.get("lat"))) for each in self.nodes(way)]
        )

    def move(self, way, degrees):
        for node in set(self.nodes(way)):
            node.attrib |= {"action": "modify", "lon": repr(float(node.get("lon")) + degrees)}

    def new(self, kind, **attributes):
        self.last -= 1
        attributes = {"id": str(self.last), "action": "modify", "visible": "true", **attributes}
        return ElementTree.SubElement(self.root, kind, attributes)

    def draw(self, shape, **tags):
        corners = [tuple(each) for each in shapely.get_coordinates(shape).tolist()]
        nodes = {
            (x, y): self.new("node", lon=f"{x:.11f}", lat=f"{y:.11f}") for x, y in dict.fromkeys(corners)
        }
        way = self.new("way")
        way.extend(ElementTree.Element("nd", ref=nodes[corner].get("id")) for corner in corners)
        return self.tag(way, **tags)

    def multipolygon(self, outer, inner, **tags):
        relation = self.new("relation")
        for role, ways in [("outer", outer), ("inner", inner)]:
            relation.extend(
                ElementTree.Element("member", type="way", ref=way.get("id"), role=role) for way in ways
            )
        return self.tag(relation, type="multipolygon", **tags)

    def saved(self):
        return SimpleUploadedFile("task.osm", ElementTree.tostring(self.root, "UTF-8", xml_declaration=True))
