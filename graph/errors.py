"""Mistakes that a user can correct. Each message names the cause and, where there is one, the fix."""


class SimgraphError(Exception):
    """The base of every error that is not a bug in simgraph."""


class DataError(SimgraphError, ValueError):
    """An input file or table cannot be used as it is."""


class SettingsError(SimgraphError, ValueError):
    """An option or a settings file asks for something impossible."""


class NotFoundError(SimgraphError, LookupError):
    """A node, label or stored result does not exist, or the name fits several."""


class StoreError(SimgraphError):
    """A store cannot be opened, read or written."""
