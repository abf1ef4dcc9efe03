"""Drawing whole groups of rows into the train, validation and test splits."""

import random
from collections.abc import Mapping

from labeling.tasks.models import Split
from labeling.tasks.splits import HELD_OUT_SHARE

FEWEST_GROUPS = len(Split)


def draw_groups(sizes: Mapping[str, int], seed: str) -> dict[str, Split]:
    """Each held-out split takes groups at random, while they bring it nearer its share of the rows."""
    free, wanted = sorted(sizes), HELD_OUT_SHARE * sum(sizes.values())
    random.Random(seed).shuffle(free)
    splits: dict[str, Split] = {}
    for to_come, split in [(2, Split.TEST), (1, Split.VALIDATION)]:
        taken, rows = list[str](), 0
        for group in free:
            if rows + sizes[group] / 2 < wanted and len(free) - len(taken) > to_come:
                taken.append(group)
                rows += sizes[group]
        splits |= dict.fromkeys(taken or [min(free, key=sizes.__getitem__)], split)
        free = [group for group in free if group not in splits]
    return splits | dict.fromkeys(free, Split.TRAIN)
