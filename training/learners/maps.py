"""The maps that the head draws, by channel. One more channel follows for each class."""

NAMES = ("mask", "edge", "depth", "round", "direction_cos", "direction_sin", "offset_x", "offset_y")

MASK = 0  # on an object
EDGE = 1  # near an object's outline
DEPTH = 2  # distance from the outline, as a share of the greatest in that object
ROUND = 3  # on a round object
CHANCES = slice(0, 4)  # the four above lie between 0 and 1, and leave the network as logits
DIRECTION = slice(4, 6)  # four times the angle of the object's walls, as a vector
OFFSET = slice(6, 8)  # the way to the object's centre, in cells
CLASSES = slice(len(NAMES), None)

# Lines and areas have only the mask before their classes.
PLAIN_CLASSES = slice(1, None)


def names(shape: str) -> tuple[str, ...]:
    return NAMES if shape == "outline" else NAMES[:1]
