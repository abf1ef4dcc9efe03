"""With this folder on PYTHONPATH, a real process learns with the little effort of the `hurried` fixture."""

import importlib.machinery
import sys


class Hurrying(importlib.machinery.PathFinder):
    """It waits for the learner to be imported, since most processes never load torch."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name != "training.learners.fitting":
            return None
        spec = super().find_spec(name, path, target)
        run = spec.loader.exec_module

        def run_and_hurry(module):
            run(module)
            module.Effort.for_shapes = lambda *counts: module.Effort(24, 100, pace=1)

        spec.loader.exec_module = run_and_hurry
        return spec


sys.meta_path.insert(0, Hurrying)
