"""The page that annotators get in Label Studio."""

from xml.etree import ElementTree

from django.utils.html import linebreaks

from hub.projects.models import Project
from hub.recipes.recipe import Recipe

IMAGE, SHAPES, TROUBLE = "image", "shapes", "trouble"
# Label Studio's polygons have no holes, so a hole is a polygon too. No class has a capital in its name.
HOLE = "Hole"
BAD_IMAGERY = "Bad imagery"
RULES = """\
Outline what has its middle in the bright part of the picture, and draw it whole. \
Pink outlines belong to other tasks.

Check every shape that is there already: fix it, or delete it if it is wrong. What you leave, you vouch for.

For a courtyard, draw a Hole inside the shape. If cloud or blur hides the ground, tick Bad imagery."""


def label_config(recipe: Recipe) -> str:
    view = ElementTree.Element("View")
    add = ElementTree.SubElement
    add(view, "Header", value="$note", size="5")
    shapes = add(
        view, "PolygonLabels", name=SHAPES, toName=IMAGE, strokeWidth="2", pointSize="small", opacity="0.1"
    )
    for each in recipe.classes:
        add(shapes, "Label", value=each.name, hint=each.title, background=each.colour)
    add(shapes, "Label", value=HOLE, background="#7f7f7f")
    add(add(view, "Choices", name=TROUBLE, toName=IMAGE), "Choice", value=BAD_IMAGERY)
    add(view, "Image", name=IMAGE, value="$image", zoom="true", zoomControl="true", crossOrigin="anonymous")
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode")


def instructions(project: Project) -> str:
    """Label Studio shows these as HTML."""
    texts = filter(None, [project.recipe.instructions, project.instructions, RULES])
    return linebreaks("\n\n".join(texts), autoescape=True)
