"""From a map of ridges to lines that meet exactly. Places are (column, row), and lengths are in cells."""

from collections import Counter

import numpy as np
import shapely
from scipy import ndimage, sparse
from scipy.spatial import KDTree
from skimage.draw import line as cells_between
from skimage.morphology import skeletonize

from hub.geo.lines import line_parts

FAINTEST = 0.5  # of the cut-off: a line may fade to this and carry on
SMALLEST_LOOP = 24  # in area
SHORTEST_SPUR = 6
SHORTEST_ALONE = 16
LONGEST_GAP = 14
MOST_SWERVE = np.radians(25)  # across a gap
ONE_JUNCTION = 4


def centrelines(chance: np.ndarray, cutoff: float) -> list[shapely.LineString]:
    """One line from each junction to the next, through every cell on its way."""
    smooth = ndimage.gaussian_filter(chance, 1)
    # Standing out from its surroundings keeps apart two roads that run side by side.
    ridges = (smooth > FAINTEST * cutoff) & (smooth > ndimage.gaussian_filter(chance, 4))
    lines = _pruned(_traced(ridges | (smooth > 0.6)))
    lines = _pruned([line for line in lines if smooth[_cells(line)].mean() >= cutoff])
    kept = np.zeros(chance.shape, bool)
    for line in lines:
        kept[_cells(line)] = True
    _bridge(kept, lines)
    lines = _pruned(_traced(kept))
    ends = _ends(lines)
    return _with_single_junctions(
        [line for line in lines if line.length >= SHORTEST_ALONE or _loose_ends(line, ends) < 2]
    )


def _cells(line: shapely.LineString) -> tuple[np.ndarray, np.ndarray]:
    columns, rows = shapely.get_coordinates(line).astype(int).T
    return rows, columns


def _traced(cells: np.ndarray) -> list[shapely.LineString]:
    holes, _ = ndimage.label(~cells)
    thin = np.pad(skeletonize(cells | (np.bincount(holes.ravel()) < SMALLEST_LOOP)[holes]), 1)
    rows, columns = np.nonzero(thin)
    steps = []
    for across, up in [(1, 0), (0, 1), (1, 1), (-1, 1)]:
        linked = thin[rows + up, columns + across]
        if across and up:  # where there is a way round the corner, a diagonal would close a triangle
            linked &= ~thin[rows + up, columns] & ~thin[rows, columns + across]
        starts = np.column_stack([columns, rows])[linked] - 1
        steps.append(np.stack([starts, np.add(starts, (across, up))], axis=1))
    return _merged(list(shapely.linestrings(np.concatenate(steps))))


def _merged(lines: list[shapely.LineString]) -> list[shapely.LineString]:
    return line_parts(shapely.line_merge(shapely.multilinestrings(lines))) if lines else []


def _ends(lines: list[shapely.LineString]) -> Counter[tuple[float, ...]]:
    return Counter(line.coords[end] for line in lines for end in (0, -1))


def _loose_ends(line: shapely.LineString, ends: Counter[tuple[float, ...]]) -> int:
    return sum(ends[line.coords[end]] == 1 for end in (0, -1))


def _pruned(lines: list[shapely.LineString]) -> list[shapely.LineString]:
    ends = _ends(lines)
    return _merged([line for line in lines if line.length >= SHORTEST_SPUR or not _loose_ends(line, ends)])


def _bridge(kept: np.ndarray, lines: list[shapely.LineString]) -> None:
    """Carry each loose end on to the nearest line ahead of it, as under a tree or at a wide junction."""
    ends, places = _ends(lines), np.argwhere(kept)[:, ::-1]
    tree = KDTree(places)
    for line in lines:
        corners = shapely.get_coordinates(line).astype(int)
        for way in (corners, corners[::-1]):
            if ends[tuple(way[0])] > 1:
                continue
            heading = (way[0] - way[:10][-1]) @ (1, 1j)
            steps = (places[tree.query_ball_point(way[0], LONGEST_GAP)] - way[0]) @ (1, 1j)
            ahead = steps[(steps != 0) & (np.abs(np.angle(steps / heading)) < MOST_SWERVE)]
            if ahead.size:
                step = min(
                    ahead, key=lambda each: (abs(each) + 2 * abs((each / heading).imag * heading), each.real)
                )
                column, row = way[0]
                kept[cells_between(row, column, row + int(step.imag), column + int(step.real))] = True


def _with_single_junctions(lines: list[shapely.LineString]) -> list[shapely.LineString]:
    """Thinning makes two forks of a crossroads. They become one, half way between."""
    if not lines:
        return []
    places, nodes = np.unique(
        [line.coords[end] for line in lines for end in (0, -1)], axis=0, return_inverse=True
    )
    nodes, is_link = nodes.reshape(-1, 2), shapely.length(lines) <= ONE_JUNCTION
    links = sparse.coo_array((np.ones(is_link.sum()), tuple(nodes[is_link].T)), shape=(len(places),) * 2)
    _, junctions = sparse.csgraph.connected_components(links, directed=False)
    middles = np.column_stack([np.bincount(junctions, axis) / np.bincount(junctions) for axis in places.T])
    joined = []
    for line, ends in zip(np.array(lines)[~is_link], nodes[~is_link], strict=True):
        corners = shapely.get_coordinates(line)
        corners[[0, -1]] = middles[junctions[ends]]
        joined.append(shapely.LineString(corners))
    return _merged(joined)
