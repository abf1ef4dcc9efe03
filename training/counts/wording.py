"""A count in plain words, the same on the page, in the API and from the command."""

from hub.recipes.recipe import Recipe
from training.counts.estimating import Count, Figure, Footing, Outlook, PointCheck
from training.learners.counting import FEWEST_BLOCKS, NEXT_SHARE


def quote(count: Count, recipe: Recipe) -> str:
    """One sentence that can be quoted alone."""
    number, roof = count.total.structures, count.total.roof_m2
    things = recipe.thing if (number.estimate or number.labelled) == 1 else recipe.things
    if number.estimate is None:
        return f"At least {number.labelled:,} {things}, with {roof.labelled:,} m² of roof."
    if count.footing == Footing.EXACT:
        return f"{number.estimate:,} {things}, with {roof.estimate:,} m² of roof."
    if count.footing == Footing.ESTIMATED:
        return (
            f"About {number.estimate:,} {things} (95% interval {interval(number)}), "
            f"with {roof.estimate:,} m² of roof ({interval(roof)})."
        )
    return f"At least {number.labelled:,} {things}. An unchecked model puts the total at {number.estimate:,}."


def interval(figure: Figure) -> str:
    return "" if figure.low is None else f"{figure.low:,} to {figure.high:,}"


def reasons(count: Count) -> list[str]:
    """What the figures rest on."""
    lines = [_footing(count)]
    if count.footing == Footing.ESTIMATED and count.test_area_share >= 0.01:
        lines.append(
            f"{count.test_area_share:.0%} of the unfinished ground is in the given test area, where no block "
            "was drawn. The interval assumes that the model does about as well there."
        )
    if count.is_stale and count.model:
        lines.append(
            f"This count is from an older model: model {count.model} made it, "
            f"and model {count.champion} is now the champion."
        )
    return lines


def _footing(count: Count) -> str:
    # Rounded down, so that nearly finished never reads as 100%.
    finished = f"{int(count.finished_share * 100 + 1e-6)}% of this ground is finished"
    unchecked = f"{finished}, and the rest is model {count.model}'s own count, which may be far off."
    match count.footing:
        case Footing.EXACT:
            return "All of this ground is finished, so this is a count of its labels and needs no interval."
        case Footing.NO_MODEL:
            return f"{finished}. There is no model yet, so only labels are counted."
        case Footing.NOT_COUNTED:
            return f"{finished}. The model has not counted the rest yet, so only labels are counted."
        case Footing.ESTIMATED:
            return (
                f"{finished}, and counted from its labels. The rest is model {count.model}'s count, "
                f"corrected by {count.sampled_blocks:,} blocks that were drawn at random and labelled "
                "without its help."
            )
        case Footing.TOO_FEW_BLOCKS:
            return f"{unchecked} There is no interval: {_too_few(count)}"
        case Footing.LOPSIDED_SAMPLE:
            return (
                f"{unchecked} There is no interval: the {count.sampled_blocks:,} finished blind blocks are "
                "bunched away from the unfinished ground, so they cannot speak for it. "
                f"Finish more of the other {count.drawn_blocks - count.sampled_blocks:,}."
            )
        case Footing.IN_TEST_AREA:
            return (
                f"{unchecked} There is no interval: most of the unfinished ground is in the given test area, "
                "where no block was drawn at random. Finish the test area."
            )


def _too_few(count: Count) -> str:
    if count.drawn_blocks < FEWEST_BLOCKS:
        return (
            f"that takes {FEWEST_BLOCKS} random blind blocks that the model has not learned from, and the "
            f"project has {count.drawn_blocks}. Finish the ground to get an exact count."
        )
    if count.sampled_blocks >= FEWEST_BLOCKS:
        return "most of the finished blind blocks are too small to check it. Finish more of them."
    return (
        f"that takes {FEWEST_BLOCKS} finished blind blocks that the model has not learned from, and there "
        f"are {count.sampled_blocks} of a possible {count.drawn_blocks:,}."
    )


def advice(outlook: Outlook) -> str:
    verdict = "still helps" if outlook.more_labelling_helps else "has stopped helping"
    return (
        f"More labelling {verdict} this count: finishing {NEXT_SHARE:.0%} of what is left would take its "
        f"margin from ±{outlook.margin:.1%} to about ±{outlook.next_margin:.1%}, with the same model."
    )


def comparison(check: PointCheck, total: Figure) -> str:
    said = f"Points on this ground: {check.points:,}"
    if check.in_interval is not None:
        said += (
            f", which is {'inside' if check.in_interval else 'outside'} the interval of {interval(total)}."
        )
    else:
        said += f", against a count of {total.estimate or total.labelled:,}."
    said += (
        f" On its finished part, points: {check.on_finished_ground:,};"
        f" labels: {check.labels_on_finished_ground:,}."
    )
    return said + (f" Left out, as they lie elsewhere: {check.outside:,}." if check.outside else "")
