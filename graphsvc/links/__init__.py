"""Typed links from each passage to the distant, earlier passages that it builds on."""

from graphsvc.links.linking import link_passages, link_sources
from graphsvc.links.records import Link, Passage

__all__ = ["Link", "Passage", "link_passages", "link_sources"]
