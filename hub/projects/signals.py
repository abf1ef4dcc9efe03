from django.dispatch import Signal

# Sent with `project`, under its lock. A receiver raises Conflict if the project holds anyone's work.
discarding = Signal()
# The same, before the colours of its imagery change under people and models.
changing_look = Signal()
# Sent with `project` when the way that its work is accepted has changed.
policy_changed = Signal()
# Sent with `project`, while its row is locked, when it is marked as sensitive.
made_sensitive = Signal()
# Sent with `project`. Each receiver returns the credits that are owed for what the project has taken in.
credits_wanted = Signal()
