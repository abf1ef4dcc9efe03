"""A person's trust, in words. It gives no figure, which would invite a race and betray hidden checks."""

from django.utils.translation import gettext as _

from labeling.reviews.trust import Trust

FEWEST_CHECKS = 3


def in_words(trust: Trust) -> str:
    if trust.could_validate:
        return _("Your work is consistently good. If you would like to check others' work, ask an organiser.")
    if trust.is_trusted:
        return _("Your work has been good when checked. Thank you.")
    if trust.checks < FEWEST_CHECKS:
        return _("It is early days: little of your work has been checked yet.")
    if trust.is_distrusted:
        return _(
            "Several of your tasks needed changes. That is usual while learning: the comments and the "
            "practice task will help, and your newest work counts most."
        )
    return _(
        "Some of your tasks were right first time, and some needed changes. Your newest work counts most."
    )
