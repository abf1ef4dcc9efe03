from django.dispatch import Signal

# Sent with `project` inside the transaction that stores them. A receiver may return sentences for the report.
footprints_imported = Signal()
# The same, when imported labels have brought footprints with them.
footprints_added = Signal()
# Sent with `project` inside the transaction that gives them a new offset.
footprints_moved = Signal()
# Sent with `project` and the `keys` of footprints that their source lost. A receiver returns those in use.
footprints_leaving = Signal()
