import sys

from stackgen.cli.main import program

sys.exit(program())
