"""How a run is stopped: SIGTERM as Ctrl-C, and neither in the midst of what must be whole."""

import contextlib
import signal
from collections.abc import Iterator


@contextlib.contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """A cancelled CI job or a closed terminal must clean up as Ctrl-C does. nohup still holds."""
    numbers = [item for item in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(item) == signal.SIG_DFL]
    try:
        for number in numbers:
            signal.signal(number, signal.default_int_handler)
    except ValueError:
        numbers = []  # Only the main thread may set a handler.
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def signals_held() -> Iterator[None]:
    """They arrive once the block has ended."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
