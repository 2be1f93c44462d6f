"""A release: the glossary, its report and the signed manifest, in one folder."""

from graphsvc.publish.release.folder import require_known_iris, require_own_folder, write_release

__all__ = ["require_known_iris", "require_own_folder", "write_release"]
