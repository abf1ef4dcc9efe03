from itertools import islice

import pytest
import torch

from tests.training.learners.village import SOUTH, WEST, box
from training.learners import maps
from training.learners.embeddings import shrink
from training.learners.samples import views
from training.learners.targets import Targets, loss
from training.learners.windows import Window


def look(village, known, window):
    image = shrink(torch.from_numpy(window.render(village)))
    return image, Targets(village.examples(known)).draw(window, image)


@pytest.mark.parametrize(("angle", "mirrored"), [(0, False), (0.7, False), (4, True)])
def test_targets_line_up_with_pixels_from_any_angle(village, angle, mirrored):
    image, target = look(village, village.ground, Window(WEST + 40, SOUTH + 35, 40, angle, mirrored))
    roofs = image[::2, ::2, 0] > 105
    assert (roofs == target.maps[maps.MASK].bool()).float().mean() > 0.95


def test_only_known_ground_with_imagery_is_supervised(village):
    # The window's western half has no imagery, and its northern half is not finished.
    _, target = look(village, box(-50, 0, 50, 30), Window(WEST, SOUTH + 30, 40))
    assert target.known[:32, 33:].all()
    assert not target.known[32:].any()
    assert not target.known[:, :31].any()

    output = torch.zeros(1, len(maps.NAMES) + 2, 64, 64, requires_grad=True)
    loss(output, type(target)(*(part[None] for part in target))).backward()
    assert output.grad[0].any(dim=0).equal(target.known)


def test_more_ground_reuses_the_views_of_the_old(village):
    old = set(islice(views(village.examples(box(0, 0, 72, 72)), 40), 100))
    new = set(islice(views(village.examples(village.ground), 40), 100))
    on_old_ground = {window for window in new if window.x < WEST + 54}
    assert len(on_old_ground) > 25
    assert on_old_ground <= old
