"""python -m benchmarks [NAME…] prints one Markdown table, and exits 1 if a target is missed."""

import argparse
import os
import platform
import sys
from importlib import import_module
from importlib.metadata import version

QUICK = ("render", "matrix", "lint", "doctor")
SLOW = ("image", "messages")
_VERDICTS = {True: "met", False: "**missed**", None: ""}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"{', '.join(QUICK + SLOW)} (default: the first four)"
    )
    parser.add_argument("--hwloc-only", action="store_true", help="try the image benchmark on hwloc alone")
    parser.add_argument("--image", metavar="NAME", help="time the messages of NAME:devel and NAME:runtime")
    args = parser.parse_args()
    options = {"image": {"hwloc_only": args.hwloc_only}, "messages": {"image": args.image}}
    for name in args.names:
        if name not in QUICK + SLOW:
            parser.error(f"there is no benchmark {name!r}; choose from {', '.join(QUICK + SLOW)}")
    if ("messages" in args.names) != bool(args.image):
        parser.error("messages and --image go together: build NAME:devel and NAME:runtime with Buildah first")
    machine = f"{os.cpu_count()} {platform.machine()} cores, load {os.getloadavg()[0]:.1f}"
    print(f"{machine}, Python {platform.python_version()}, hpccm {version('hpccm')}", file=sys.stderr)
    print("| measure | result | target | verdict |\n|---|---|---|---|", flush=True)
    missed = False
    for name in args.names or QUICK:
        rows = import_module(f"benchmarks.{name}").measure(**options.get(name, {}))
        for measure, result, target, met in rows:
            print(f"| {measure} | {result} | {target} | {_VERDICTS[met]} |", flush=True)
            missed |= met is False
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
