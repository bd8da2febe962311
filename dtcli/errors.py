"""The errors that users can mend. Any other exception is a bug."""


class DtreeError(Exception):
    """Bad input. The message says where, what, and how to fix it."""


class SettingsError(DtreeError):
    """Options that are out of range or can't be combined."""
