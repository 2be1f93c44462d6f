"""The errors that users meet. Each message says what happened and what to do next."""


class GraphsvcError(Exception):
    """A run or a check failed."""

    exit_code = 1


class InputError(GraphsvcError):
    """A file, option or setting cannot be used as given."""

    exit_code = 2


class DownloadError(GraphsvcError):
    """A pinned model or server file could not be fetched."""


class ServerError(GraphsvcError):
    """Neo4j did not start, answer or accept the work."""


class ModelError(GraphsvcError):
    """A language model cannot be used: a wrong key, name or address."""


class BudgetError(GraphsvcError):
    """A limit on calls, tokens or cost was reached. The same command resumes the run."""
