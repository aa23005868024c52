"""Errors whose message is a sentence for the user, shown without a traceback."""


class RxnDeskError(Exception):
    """Something could not be done, for the reason given."""


class InputError(RxnDeskError, ValueError):
    """What the user typed, drew or opened cannot be used."""
