from django.dispatch import Signal

# Sent with `project` inside the transaction that stores them. A receiver may return sentences for the report.
footprints_imported = Signal()
