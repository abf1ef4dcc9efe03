from hub.snapshot import snapshot

__all__ = ["snapshot"]
