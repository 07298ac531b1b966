"""Failures that the command reports in a line, without a traceback."""


class TrainingError(Exception):
    """Training could not go on."""

    exit_status = 1


class InputError(TrainingError):
    """The command or its input is wrong."""

    exit_status = 2
