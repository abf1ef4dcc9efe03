from hub.history import AppendOnly

__all__ = ["AppendOnly"]
