"""Roo Code modes, tagged with roles, clustered by the cost of joining them, and merged without loss."""

from graphsvc.merge.modes.merging import merge_modes
from graphsvc.merge.modes.records import MergedMode, ModeMerge

__all__ = ["MergedMode", "ModeMerge", "merge_modes"]
