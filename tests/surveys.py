"""Generated tables, and projects on them."""

import csv

from hub.progress import silent
from hub.projects.lifecycle import setting_up
from labeling.tables.planning import make_table_tasks


def survey_file(path, count=200):
    """Twenty villages. Every fourth house lacks its grade, and the first has a formula for a note."""
    rows = [
        [
            f"H{n}",
            f"village {n % 20}",
            n % 50,
            ["mud", "brick", ""][n % 3],
            "=1+1" * (n == 1),
            "Asha",
            n % 4 or "",
        ]
        for n in range(1, count + 1)
    ]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(
            [["house", "village", "age", "walls", "note", "owner", "damage_grade"], *rows]
        )
    return path


def table_project(path, recipe="earthquake-damage", **columns):
    with setting_up(slug="survey", name="Survey", recipe=recipe, policy="solo", is_open=True) as project:
        make_table_tasks(
            project, path, silent, **columns or {"group": "village", "key": "house", "ignore": ["owner"]}
        )
    return project
