from django import template

from training.detection.detecting import detectors, takes_outlines

register = template.Library()
register.filter(takes_outlines)
register.simple_tag(detectors)
