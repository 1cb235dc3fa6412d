"""The errors that reach a user. Each message is one line: the cause, then what to do."""


class KgError(Exception):
    """The input, the model or the machine does not allow what was asked."""


class UsageError(KgError):
    """The call itself is wrong, whatever the files hold."""
