"""The scores that a recipe can choose as its headline. For each, 1 is perfect."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Metric(models.TextChoices):
    F1 = "f1", "F1"
    IOU = "iou", "IoU"
    AUROC = "auroc", "AUROC"
    ACCURACY = "accuracy", _("Accuracy")
    MACRO_F1 = "macro_f1", _("Macro F1")
    R2 = "r2", "R²"


MEANINGS = {
    Metric.F1: _("F1 combines those two shares; 1 is perfect."),
    Metric.IOU: _("IoU is the ground that both it and people marked, as a share of what either did."),
    Metric.AUROC: _("AUROC is how often it ranks a true case above a false one. Chance is 0.5."),
    Metric.ACCURACY: _("Accuracy is the share that it gets right."),
    Metric.MACRO_F1: _("Macro F1 counts rare and common grades alike; 1 is perfect."),
    Metric.R2: _("R² is the share of the differences that it explains. Guessing the mean scores 0."),
}
