"""Options that take one value, given twice."""

import argparse
from collections.abc import Sequence

from stackgen.cli.terminal import warn


class _LastCounts(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[object] | None,
        option_string: str | None = None,
    ) -> None:
        earlier = getattr(namespace, self.dest)
        if self.dest in namespace.given and earlier != values:
            warn(f"{option_string} is given twice: {values} counts, and {earlier} does not")
        namespace.given |= {self.dest}
        setattr(namespace, self.dest, values)


def warn_of_repeats(parser: argparse.ArgumentParser) -> None:
    """For the plain options that are added afterwards. `args.given` names those that the user wrote."""
    parser.register("action", None, _LastCounts)
    parser.set_defaults(given=frozenset())
