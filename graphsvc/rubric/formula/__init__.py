"""The formula language. It has no loop, no definition and no way to name anything of Python's."""
