"""Drawing blocks of neighbouring tasks into the train, validation and test splits."""

import random
from dataclasses import dataclass

import numpy as np

from labeling.tasks.grid import Piece
from labeling.tasks.models import Split

HELD_OUT_SHARE = 0.1
# Larger blocks keep the splits further apart, but too few of them make a poor sample.
BLOCK_SIDES = (4, 2)
FEWEST_BLOCKS = 30
IN_TEST_AREA = 2**60


@dataclass(frozen=True)
class Block:
    pieces: list[Piece]
    split: Split


def draw_blocks(pieces: list[Piece], seed: str, draws_test: bool = True) -> list[Block]:
    """Blocks with their splits, in random order."""
    tiles = np.array([(piece.x, piece.y) for piece in pieces], np.int64).reshape(-1, 2)
    numbers, splits = number_blocks(
        tiles, np.array([piece.in_test_area for piece in pieces], bool), seed, draws_test
    )
    blocks = [Block([], split) for split in splits]
    for piece, number in zip(pieces, numbers, strict=True):
        blocks[number].pieces.append(piece)
    return blocks


def number_blocks(
    tiles: np.ndarray, in_test_area: np.ndarray, seed: str, draws_test: bool = True
) -> tuple[np.ndarray, list[Split]]:
    """The block of each tile, and the split of each block. Blocks are numbered at random."""
    side = next((s for s in BLOCK_SIDES if len(np.unique(_squares(tiles, s))) >= FEWEST_BLOCKS), 1)
    keys, groups = np.unique(_squares(tiles, side) + IN_TEST_AREA * in_test_area, return_inverse=True)
    order = list(range(len(keys)))
    random.Random(seed).shuffle(order)

    is_chosen = keys[order] >= IN_TEST_AREA
    drawn = iter(_splits(int(np.sum(~is_chosen)), with_test=draws_test and not is_chosen.any()))
    return np.argsort(order)[groups], [Split.TEST if chosen else next(drawn) for chosen in is_chosen]


def _squares(tiles: np.ndarray, side: int) -> np.ndarray:
    """One number for each square of so many tiles a side."""
    return (tiles // side) @ (2**30, 1)


def _splits(count: int, with_test: bool) -> list[Split]:
    """A split for each of `count` blocks. Training comes first when there are too few for all."""
    held = max(1, round(HELD_OUT_SHARE * count)) if count >= 3 else 0
    splits = [Split.VALIDATION] * held + [Split.TEST] * held * with_test
    return splits + [Split.TRAIN] * (count - len(splits))
