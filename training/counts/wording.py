"""A count in plain words, the same on the page, in the API and from the command."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hub.recipes.recipe import Recipe
from hub.wording import number
from training.counts.estimating import Count, Figure, Footing, Outlook, PointCheck
from training.learners.counting import FEWEST_BLOCKS, NEXT_SHARE


def quote(count: Count, recipe: Recipe) -> str:
    """One sentence that can be quoted alone."""
    structures, roof = count.total.structures, count.total.roof_m2
    values = {
        "things": _(recipe.thing if (structures.estimate or structures.labelled) == 1 else recipe.things),
        "labelled": number(structures.labelled),
        "estimate": number(structures.estimate or 0),
        "roof": number(roof.labelled if roof.estimate is None else roof.estimate),
        "interval": interval(structures),
        "roof_interval": interval(roof),
    }
    if structures.estimate is None:
        return _("At least %(labelled)s %(things)s, with %(roof)s m² of roof.") % values
    if count.footing == Footing.EXACT:
        return _("%(estimate)s %(things)s, with %(roof)s m² of roof.") % values
    if count.footing == Footing.ESTIMATED:
        text = _(
            "About %(estimate)s %(things)s (95%% interval %(interval)s), "
            "with %(roof)s m² of roof (%(roof_interval)s)."
        )
        return text % values
    return _("At least %(labelled)s %(things)s. An unchecked model puts the total at %(estimate)s.") % values


def interval(figure: Figure) -> str:
    if figure.low is None or figure.high is None:
        return ""
    return _("%(low)s to %(high)s") % {"low": number(figure.low), "high": number(figure.high)}


def reasons(count: Count) -> list[str]:
    """What the figures rest on."""
    lines = [" ".join(_footing(count))]
    if count.footing == Footing.ESTIMATED and count.test_area_share >= 0.01:
        lines.append(
            _(
                "%(share)s%% of the unfinished ground is in the given test area, where no block was drawn. "
                "The interval assumes that the model does about as well there."
            )
        )
    if count.is_stale and count.model:
        lines.append(
            _(
                "This count is from an older model: model %(model)s made it, "
                "and model %(champion)s is now the champion."
            )
        )
    values = {
        # Rounded down, so that nearly finished never reads as 100%.
        "finished": int(count.finished_share * 100 + 1e-6),
        "share": number(100 * count.test_area_share),
        "model": count.model,
        "champion": count.champion,
        "needed": FEWEST_BLOCKS,
        "sampled": number(count.sampled_blocks),
        "drawn": number(count.drawn_blocks),
        "others": number(count.drawn_blocks - count.sampled_blocks),
    }
    return [line % values for line in lines]


def _footing(count: Count) -> list[str]:
    """Sentences, with placeholders for `reasons` to fill."""
    finished = _("%(finished)s%% of this ground is finished.")
    unchecked = _(
        "%(finished)s%% of this ground is finished, "
        "and the rest is model %(model)s's own count, which may be far off."
    )
    match count.footing:
        case Footing.EXACT:
            return [
                _("All of this ground is finished, so this is a count of its labels and needs no interval.")
            ]
        case Footing.NO_MODEL:
            return [finished, _("There is no model yet, so only labels are counted.")]
        case Footing.NOT_COUNTED:
            return [finished, _("The model has not counted the rest yet, so only labels are counted.")]
        case Footing.ESTIMATED:
            corrected = ngettext(
                "The rest is model %(model)s's count, corrected by %(sampled)s block "
                "that was drawn at random and labelled without its help.",
                "The rest is model %(model)s's count, corrected by %(sampled)s blocks "
                "that were drawn at random and labelled without its help.",
                count.sampled_blocks,
            )
            return [_("%(finished)s%% of this ground is finished, and counted from its labels."), corrected]
        case Footing.TOO_FEW_BLOCKS:
            return [unchecked, _too_few(count)]
        case Footing.LOPSIDED_SAMPLE:
            why = _(
                "There is no interval: the %(sampled)s finished blind blocks are bunched away from the "
                "unfinished ground, so they cannot speak for it. Finish more of the other %(others)s."
            )
            return [unchecked, why]
        case Footing.IN_TEST_AREA:
            why = _(
                "There is no interval: most of the unfinished ground is in the given test area, "
                "where no block was drawn at random. Finish the test area."
            )
            return [unchecked, why]


def _too_few(count: Count) -> str:
    if count.drawn_blocks < FEWEST_BLOCKS:
        return _(
            "There is no interval: that takes %(needed)s random blind blocks that the model has not "
            "learned from, and the project has %(drawn)s. Finish the ground to get an exact count."
        )
    if count.sampled_blocks >= FEWEST_BLOCKS:
        return _(
            "There is no interval: most of the finished blind blocks are too small to check it. "
            "Finish more of them."
        )
    return _(
        "There is no interval: that takes %(needed)s finished blind blocks that the model has not "
        "learned from, and there are %(sampled)s of a possible %(drawn)s."
    )


def advice(outlook: Outlook) -> str:
    if outlook.more_labelling_helps:
        text = _(
            "More labelling still helps this count: finishing %(share)s%% of what is left would take its "
            "margin from ±%(margin)s%% to about ±%(next_margin)s%%, with the same model."
        )
    else:
        text = _(
            "More labelling has stopped helping this count: finishing %(share)s%% of what is left would "
            "take its margin from ±%(margin)s%% to about ±%(next_margin)s%%, with the same model."
        )
    return text % {
        "share": number(100 * NEXT_SHARE),
        "margin": number(100 * outlook.margin, 1),
        "next_margin": number(100 * outlook.next_margin, 1),
    }


def comparison(check: PointCheck, total: Figure) -> str:
    if check.in_interval is None:
        said = [_("Points on this ground: %(points)s, against a count of %(count)s.")]
    elif check.in_interval:
        said = [_("Points on this ground: %(points)s, which is inside the interval of %(interval)s.")]
    else:
        said = [_("Points on this ground: %(points)s, which is outside the interval of %(interval)s.")]
    said.append(_("On its finished part, points: %(finished_points)s; labels: %(labels)s."))
    if check.outside:
        said.append(_("Left out, as they lie elsewhere: %(outside)s."))
    return " ".join(said) % {
        "points": number(check.points),
        "count": number(total.estimate or total.labelled),
        "interval": interval(total),
        "finished_points": number(check.on_finished_ground),
        "labels": number(check.labels_on_finished_ground),
        "outside": number(check.outside),
    }
