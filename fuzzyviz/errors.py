"""The one error that fuzzyviz raises for bad input."""


class ValidationError(ValueError):
    """A parameter, table or link cannot be used. The message is a sentence that can be shown as it is."""
