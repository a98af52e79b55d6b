"""The one exception type that users are meant to read."""


class NextwordError(Exception):
    """A failure whose message names its cause and can be shown as it is."""
