"""What can stop a learner, in words for the person who asked it to learn."""

from hub.errors import HubError


class WeightsUnavailable(HubError):
    code = "weights_unavailable"


class NothingToLearn(HubError):
    code = "nothing_to_learn"


class UnusableModel(HubError):
    code = "unusable_model"
