"""A release's datasheet, in Markdown."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hub.projects.models import Policy
from hub.recipes.metrics import Metric
from hub.wording import counted
from labeling.tasks.models import Split
from stac_export.building.draft import Draft
from training.grades.tables import score_rows

Summary = dict[str, Any]
POLICIES = {
    Policy.SAMPLE: "Validators reviewed newcomers, risky work and a sample. The rest was taken on trust.",
    Policy.REVIEW: "A validator reviewed each mapper's task before it was accepted.",
    Policy.CONSENSUS: "Several people did each task apart, and validators settled their disagreements.",
    Policy.SOLO: "Work was accepted without a review.",
}
# With fewer examples of a class than this, a model learns little of it.
RARE = 30


def write_datasheet(path: Path, draft: Draft, summary: Summary, notes: Sequence[str]) -> None:
    is_detailed = "labels" in summary
    sections = {
        "How it was made": _method(summary),
        "Coverage": _coverage(summary),
        "Class balance": _balance(summary) if is_detailed and "number" not in summary else (),
        "The numbers": _numbers(summary["number"]) if "number" in summary else (),
        "Label quality": _quality(summary),
        "The model": _model(summary["model"]) if summary["model"] else (),
        "Gaps and cautions": [_list([*notes, *_gaps(summary)])],
        "Changes": _changes(summary["changes"]) if summary["changes"] else (),
        "Licences and credit": [_list(list(_credit(summary)))],
        "Citation": ["    " + " ".join(draft.citation.split())],
    }
    blocks = [
        f"# {_text(draft.title)}",
        f"`{draft.name}`, of {draft.created_at:%Y-%m-%d}.",
        _text(draft.project.description),
    ]
    for title, paragraphs in sections.items():
        if body := "\n\n".join(filter(None, paragraphs)):
            blocks += [f"## {title}", body]
    path.write_text("\n\n".join(filter(None, blocks)) + "\n", "utf-8")


def _text(typed: str) -> str:
    """One line in which nothing is markup."""
    line = re.sub(r"[\\`*\[\]<>&|~]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]", r"\\\g<0>", " ".join(typed.split()))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", line)


def _list(lines: Sequence[str]) -> str:
    return "\n".join(f"- {_text(line)}" for line in lines)


def _table(heading: str, unit: str, counts: dict[str, int]) -> str:
    total = max(sum(counts.values()), 1)
    rows = [f"| {_text(name)} | {count:,} | {count / total:.0%} |" for name, count in counts.items()]
    return "\n".join([f"| {heading} | {unit} | Share |", "|---|---:|---:|", *rows]) if rows else ""


def _method(summary: Summary) -> Iterator[str]:
    imagery = summary["imagery"]
    source = f"on imagery of {imagery['metres_per_pixel']:.2f} m a pixel" if imagery else "in a table"
    yield _text(f"It is made from {summary['what']}, {source}.")
    if not summary["people"]:
        yield "All of its labels were imported from files. Nobody has mapped on this hub."
    else:
        yield f"People who worked on it: {summary['people']:,}. {POLICIES[summary['policy']]}"
        yield "Their instructions were:"
        yield _list(summary["instructions"].splitlines())
    yield _table("Origin", "Labels", summary.get("labels_by_origin", {}))


def _coverage(summary: Summary) -> Iterator[str]:
    facts = summary["coverage"]
    if table := summary.get("table"):
        yield _text(
            f"Of {counted(table['rows'], 'row')}, it holds the {summary['labels']:,} with an accepted "
            f"answer, in the column {table['answer']}. They lie in {counted(table['groups'], 'group')} by "
            f"the column {table['group']}, and each group is wholly in one split."
        )
        return
    yield (
        f"Of {facts['area_km2']:,.2f} km², {facts['finished_km2']:,.2f} km² are finished: "
        f"{facts['accepted_tasks']:,} of {counted(facts['tasks'], 'task')}."
    )
    if "chips" in summary:
        grade = "number" if "number" in summary else "class"
        yield _table("Split", "Chips", summary["chips_by_split"])
        yield (
            f"Splits are spatial. Chips with no label: {summary['empty_chips']:,}. "
            f"Pixels whose {grade} the masks give: {summary['known_share']:.0%}."
        )


def _class_counts(summary: Summary) -> dict[str, int]:
    return {each["name"]: summary["labels_by_class"].get(each["name"], 0) for each in summary["classes"]}


def _balance(summary: Summary) -> Iterator[str]:
    yield _table("Class", "Labels", _class_counts(summary))
    yield _table("Split", "Labels", summary["labels_by_split"])


def _numbers(number: Summary) -> Iterator[str]:
    unit = f", in {number['unit']}" if number["unit"] else ""
    yield _text(f"Each label has its number in the property {number['property']}{unit}.")
    names = list(number["statistics"]["all"])
    rows = [
        f"| {split} | {' | '.join(f'{found[name]:,.6g}' for name in names)} |"
        for split, found in number["statistics"].items()
    ]
    yield "\n".join([f"| Split | {' | '.join(names)} |", f"|---|{'---:|' * len(names)}", *rows])


def _quality(summary: Summary) -> Iterator[str]:
    quality = summary["quality"]
    yield _table("Level", "Tasks", quality["tasks_by_level"])
    for key, what in [
        ("all_work", "work as it was submitted"),
        ("unreviewed_work", "the work that is accepted unseen"),
    ]:
        if sample := quality[key]:
            yield (
                f"In a random sample of {what}, {sample['good']} of {sample['sampled']} tasks passed "
                f"a review (95% interval: {sample['low']:.0%} to {sample['high']:.0%})."
            )
    if not quality["all_work"]:
        yield "No random sample has been reviewed, so the rate of errors is not measured."
    if quality["agreement"] is not None:
        yield f"The mean agreement of people who did the same task is {quality['agreement']:.2f}, out of 1."


def _model(model: Summary) -> Iterator[str]:
    yield f"Model {model['version']} learned from {counted(model['label_count'], 'label')}."
    if "validation" in model["metrics"]:
        yield f"Its scores on validation are from {model['basis']}."
    if "sources" in model:
        yield f"It reads {' and '.join(model['sources'])}."
        yield from (_grade_scores(split, each, model["metric"]) for split, each in model["metrics"].items())
        return
    names = {model["metric"]: Metric(model["metric"]).label, "precision": "precision", "recall": "recall"}
    lines = []
    for split, scores in model["metrics"].items():
        if given := [
            f"{name} {scores[key]:.2f}" for key, name in names.items() if scores.get(key) is not None
        ]:
            lines.append(f"On {split}: {', '.join(given)}.")
    yield _list(lines)


def _grade_scores(split: str, scores: Summary, metric: str) -> str:
    heading = f"On {split} ({counted(scores['true'], 'label')})"
    lines = [f"| {heading} | {Metric(metric).label} | 95% interval |", "|---|---:|---|"]
    for row in score_rows(scores, metric):
        score = "none" if row["score"] is None else f"{row['score']:.2f}"
        interval = f"{row['low']:.2f} to {row['high']:.2f}" if "low" in row else "too few places"
        luck = ", no better than chance" if row.get("beats_chance") is False else ""
        lines.append(f"| {row['title']} | {score} | {interval}{luck} |")
    return "\n".join(lines)


def _gaps(summary: Summary) -> Iterator[str]:
    facts = summary["coverage"]
    if left := facts["tasks"] - facts["accepted_tasks"]:
        yield f"Unfinished tasks: {left:,}. The order of mapping is not random, so they may differ."
    if facts["unusable_tasks"]:
        yield f"Tasks left out for bad imagery: {facts['unusable_tasks']:,}."
    if "labels" in summary:
        unit = "chips" if "chips" in summary else "labels"
        yield from (f"The {s} split has no {unit}." for s in Split if not summary[f"{unit}_by_split"].get(s))
    if "labels" in summary and "number" not in summary:
        rare = {name: count for name, count in _class_counts(summary).items() if count < RARE}
        yield from (f"The class {name} has only {counted(count, 'label')}." for name, count in rare.items())
    if summary["imagery"]:
        yield "It shows one place at one time, as far as can be seen from above."
    else:
        yield "Its columns are as the organiser gave them. Its date is the release's, not the survey's."


def _changes(changes: Summary) -> Iterator[str]:
    yield f"Since `{changes['since']}`:"
    yield _list(changes["sentences"])


def _credit(summary: Summary) -> Iterator[str]:
    yield " ".join([f"Labels: {' and '.join(summary['label_licences'])}.", *summary["label_credits"]])
    later = [("Further imagery", each) for each in summary["deliveries"]]
    for name, layer in [("Imagery", summary["imagery"]), *later, ("Earlier imagery", summary["before"])]:
        if layer:
            when = f"{'imported' if layer['date_is_assumed'] else 'captured'} {layer['date']}"
            facts = [
                layer["credit"],
                layer["licence"] or "licence unknown",
                when,
                "" if layer["included"] else "not included",
            ]
            yield f"{name}: {', '.join(filter(None, facts))}."
    if summary["model"]:
        yield f"Model: {' and '.join(summary['model']['licences'])}."
