"""Drawing blocks of neighbouring tasks into the train, validation and test splits."""

import random
from collections import defaultdict
from dataclasses import dataclass

from labeling.tasks.grid import Piece
from labeling.tasks.models import Split

HELD_OUT_SHARE = 0.1
# Larger blocks keep the splits further apart, but too few of them make a poor sample.
BLOCK_SIDES = (4, 2)
FEWEST_BLOCKS = 30


@dataclass(frozen=True)
class Block:
    pieces: list[Piece]
    split: Split


def draw_blocks(pieces: list[Piece], seed: str) -> list[Block]:
    """Blocks with their splits, in random order."""
    side = next((s for s in BLOCK_SIDES if len({(p.x // s, p.y // s) for p in pieces}) >= FEWEST_BLOCKS), 1)
    grouped = defaultdict(list)
    for piece in pieces:
        grouped[piece.in_test_area, piece.x // side, piece.y // side].append(piece)
    groups = [grouped[key] for key in sorted(grouped)]
    random.Random(seed).shuffle(groups)

    free = sum(not group[0].in_test_area for group in groups)
    drawn = iter(_splits(free, with_test=free == len(groups)))
    splits = [Split.TEST if group[0].in_test_area else next(drawn) for group in groups]

    return [Block(group, split) for group, split in zip(groups, splits, strict=True)]


def _splits(count: int, with_test: bool) -> list[Split]:
    """A split for each of `count` blocks. Training comes first when there are too few for all."""
    held = max(1, round(HELD_OUT_SHARE * count)) if count >= 3 else 0
    splits = [Split.VALIDATION] * held + [Split.TEST] * held * with_test
    return splits + [Split.TRAIN] * (count - len(splits))
