"""Logs go to stderr: readable on a terminal, and JSON lines anywhere else."""

import sys

import orjson
import structlog
from structlog.typing import Processor


def configure(level: str) -> None:
    # Plain tracebacks in both, since the richer ones print local variables, and those can be keys.
    renderer: Processor = (
        structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback, repr_native_str=True)
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer(lambda event, **options: orjson.dumps(event, **options).decode())
    )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            structlog.processors.format_exc_info,
            renderer,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
