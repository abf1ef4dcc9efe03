"""A GeoDjango field whose values are shapely geometries."""

from typing import Any

import shapely
from django.contrib.gis.db.models.fields import BaseSpatialField
from django.contrib.gis.geos import GEOSGeometry


class ShapeField(BaseSpatialField):
    """Any geometry in longitude and latitude.

    Rows travel as EWKB, which both databases take and give, so no GEOSGeometry is built per row.
    """

    geom_type = "GEOMETRY"
    dim = 2
    geography = False

    def get_prep_value(self, value: Any) -> Any:
        return None if value is None else GEOSGeometry(memoryview(shapely.to_wkb(value)), srid=self.srid)

    def get_db_prep_save(self, value: Any, connection: Any) -> Any:
        if not isinstance(value, shapely.Geometry):
            return value
        return self.stored(value)

    def stored(self, shapes: Any) -> Any:
        """A shape, or an array of them, as the database takes it."""
        return shapely.to_wkb(shapely.set_srid(shapes, self.srid), include_srid=True)

    def get_placeholder(self, value: Any, compiler: Any, connection: Any) -> str:
        return "%s"

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> shapely.Geometry | None:
        return shapely.from_wkb(value)
