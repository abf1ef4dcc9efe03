"""Outlining on the maps that a perfect head would draw."""

import numpy as np
import pytest
import shapely
import torch

from tests.training.learners.village import box, ignore
from training.learners import maps, outlining
from training.learners.field import Field
from training.learners.ground import Examples, square, squares_over
from training.learners.head import Head
from training.learners.targets import Targets
from training.learners.windows import CELLS, Window


class PerfectField(Field):
    def __init__(self, shapes):
        super().__init__(Head(1, 1), None, window_side=40, grid_count=1)
        self.targets = Targets(Examples(shapes, [0] * len(shapes), box(0, 0, 1, 1)))

    def _answer(self, left, bottom, quarter_turns):
        window = Window((left + CELLS / 2) * self.cell, (bottom + CELLS / 2) * self.cell, CELLS * self.cell)
        drawn = self.targets.draw(window, torch.zeros(2 * CELLS, 2 * CELLS, 4)).maps.float().numpy()
        return np.concatenate([drawn, drawn[[maps.MASK]]])


def find(field, region):
    return [found.shape for found in outlining.find_candidates(field, region, lambda _: True, ignore)]


def test_every_roof_is_found_once_across_chunks(village, monkeypatch):
    monkeypatch.setattr(outlining, "CHUNK", 50)
    found = find(PerfectField(village.shapes), village.ground)
    assert len(found) == len(village.shapes)
    for roof in village.shapes:
        assert max(roof.intersection(shape).area / roof.union(shape).area for shape in found) > 0.8


def test_a_roof_has_one_outline_whichever_task_asks(village):
    field = PerfectField(village.shapes)
    everything = find(field, village.ground)
    for place in squares_over(village.ground, 45):
        task = square(*place, 45)
        expected = [shape for shape in everything if shape.intersects(task)]
        found = find(field, task)
        assert len(found) == len(expected)
        assert all(shapely.hausdorff_distance(shape, expected).min() < 1e-6 for shape in found)


def test_a_hall_far_larger_than_the_region_comes_whole():
    hall = box(0, 0, 150, 30)
    [found] = find(PerfectField([hall]), box(2, 2, 4, 4))
    assert found.intersection(hall).area / found.union(hall).area == pytest.approx(1, abs=0.06)


def test_ground_between_far_pieces_is_not_read():
    field = PerfectField([])
    assert find(field, shapely.MultiPolygon([box(0, 0, 5, 5), box(200, 200, 205, 205)])) == []
    assert len(field.recent) <= 18
