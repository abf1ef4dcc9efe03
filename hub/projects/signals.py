from django.dispatch import Signal

# Sent with `project`, under its lock. A receiver raises Conflict if the project holds anyone's work.
discarding = Signal()
