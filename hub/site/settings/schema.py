"""The OpenAPI document."""

SPECTACULAR_SETTINGS = {
    "TITLE": "Trainathon",
    "DESCRIPTION": "Projects, tasks, reviews, models and releases. Published data is under /stac/.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/",
    "ENUM_NAME_OVERRIDES": {
        "AttachmentKind": "hub.attachments.models.Kind",
        "Role": "hub.accounts.models.Role",
        "ImageryRole": "hub.imagery.api.ROLES",
        "JobState": "hub.jobs.models.Job.State",
        "TaskState": "labeling.tasks.models.Task.State",
    },
}
