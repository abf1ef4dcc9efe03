"""Totals and their method in words."""

from collections import Counter

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hub.geo.vectors import repairs
from hub.recipes.wording import for_reader
from hub.wording import number
from training.counts.estimating import Footing
from training.explorer.shades import amount
from training.explorer.survey import Survey
from training.explorer.totals import FEWEST_SAMPLED, MEAN, SEVERE, Figure, Row, Totals, key_of
from training.explorer.zones import Zones
from training.learners.counting import FEWEST_BLOCKS


def percent(share: float) -> str:
    return _("%(share)s%%") % {"share": number(100 * share)}


def severe_title(survey: Survey) -> str:
    return " + ".join(each["title"] for each in for_reader(survey.recipe)["classes"] if each["severe"])


def headings(survey: Survey) -> dict[str, str]:
    """The figures that a reader is shown, the most wanted first."""
    if survey.recipe.number:
        return {MEAN: _("Mean")}
    titles = {key_of(each["name"]): each["title"] for each in for_reader(survey.recipe)["classes"]}
    if not survey.has_severe:
        return titles
    alone = [key_of(each.name) for each in survey.recipe.classes if each.severe]
    return {SEVERE: severe_title(survey), **{key: titles[key] for key in titles if [key] != alone}}


def row_title(row: Row) -> str:
    return {"all": _("Whole project"), "outside": _("In no district")}.get(row.kind, row.name)


def figure_texts(survey: Survey, figure: Figure) -> tuple[str, str]:
    """The estimate and its interval. Either may be blank."""
    estimate, low, high = (
        "" if each is None else amount(survey, each) if survey.recipe.number else number(each)
        for each in (figure.estimate, figure.low, figure.high)
    )
    return estimate, low and _("%(low)s to %(high)s") % {"low": low, "high": high}


def quote(totals: Totals) -> str:
    """The answer for the whole project, in sentences that can stand alone."""
    survey, whole = totals.survey, totals.whole
    counts = {name: number(getattr(whole, name)) for name in ("by_people", "by_model", "not_assessed")}
    tally = _("Graded by people: %(by_people)s. By the model: %(by_model)s. Not assessed: %(not_assessed)s.")
    key, title = next(iter(headings(survey).items()))
    estimate, interval = figure_texts(survey, whole.figures[key])
    if not estimate or key not in (SEVERE, MEAN):
        return tally % counts
    if interval:
        answer = _("%(what)s: about %(estimate)s, with a 95%% interval of %(interval)s.")
    elif whole.by_model:
        answer = _("%(what)s: roughly %(estimate)s, with no interval.")
    else:
        answer = _("%(what)s: %(estimate)s, among those that people have graded.")
    return f"{answer % {'what': title, 'estimate': estimate, 'interval': interval}} {tally % counts}"


def cautions(totals: Totals) -> list[str]:
    """Why an interval is missing, and what would give one."""
    method, footings = totals.method, {row.footing for row in [totals.whole, *totals.rows]}
    sentences = {
        Footing.NO_MODEL: _("There is no model yet, so only people's grades are counted."),
        Footing.TOO_FEW_BLOCKS: _(
            "There is too little for an interval, and the model's figures are uncorrected. It takes "
            "%(fewest)s grades in finished blind tasks, spread evenly over %(fewest_blocks)s blocks. "
            "Grades so far: %(sampled)s. Blocks: %(blocks)s of %(drawn)s."
        )
        % {
            "fewest": FEWEST_SAMPLED,
            "fewest_blocks": FEWEST_BLOCKS,
            "sampled": number(method.sampled),
            "blocks": number(method.sampled_blocks),
            "drawn": number(method.drawn_blocks),
        },
        Footing.LOPSIDED_SAMPLE: _(
            "There is no interval, and the model's figures are uncorrected: the finished blind tasks are "
            "bunched in one part of the project. Finish the others."
        ),
        Footing.IN_TEST_AREA: _(
            "A row has no interval if most of what the model graded there is in the test area, "
            "which the random sample could not reach."
        ),
    }
    if method.sampled >= FEWEST_SAMPLED and method.sampled_blocks >= FEWEST_BLOCKS:
        sentences[Footing.TOO_FEW_BLOCKS] = _(
            "There is no interval, and the model's figures are uncorrected: most grades of the finished "
            "blind tasks lie in one or two blocks. Finish the other blind tasks."
        )
    return [sentence for footing, sentence in sentences.items() if footing in footings]


def explanation(totals: Totals) -> list[str]:
    method, sentences = totals.method, [_("People's grades count as they are.")]
    if method.footing == Footing.ESTIMATED:
        sentences += [
            _(
                "The rest is estimated by %(model)s, corrected by %(sampled)s grades that people gave blind "
                "in %(blocks)s blocks drawn at random."
            )
            % {
                "model": totals.survey.model,
                "sampled": number(method.sampled),
                "blocks": number(method.sampled_blocks),
            },
            _(
                "About 19 in 20 of the intervals hold what people would find if they graded the rest. "
                "They allow for the model erring alike nearby, but not for people's mistakes."
            ),
        ]
    elif totals.whole.by_model:
        sentences.append(_("The rest is estimated by %(model)s.") % {"model": totals.survey.model})
    if totals.whole.by_model and totals.survey.has_severe:
        sentences.append(_("Totals add up the model's chances, so the threshold does not change them."))
    return [*sentences, _("What is not assessed is in no other column.")]


def zones_title(zones: Zones) -> str:
    if zones.metres:
        return _("Totals for cells of %(metres)s m") % {"metres": number(zones.metres)}
    return _("Totals for the districts in %(file)s") % {"file": zones.file}


def zone_notes(zones: Zones) -> list[str]:
    notes = [
        (
            ngettext(
                "%(count)s district holds no footprint, and is left out.",
                "%(count)s districts hold no footprint, and are left out.",
                zones.empty,
            ),
            zones.empty,
        ),
        (
            ngettext(
                "%(count)s name belongs to several shapes, which are counted as one district.",
                "%(count)s names each belong to several shapes, which are counted as one district.",
                zones.merged,
            ),
            zones.merged,
        ),
        (
            ngettext(
                "%(count)s footprint lies in several districts, and counts in the smallest.",
                "%(count)s footprints lie in several districts, and count in the smallest.",
                zones.contested,
            ),
            zones.contested,
        ),
    ]
    found = [sentence % {"count": number(count)} for sentence, count in notes if count]
    return found + repairs(zones.file, Counter(zones.repairs))
