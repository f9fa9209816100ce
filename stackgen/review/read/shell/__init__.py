"""Follows a shell script without running it.

The parser is our own because tree-sitter-bash misreads, without reporting an error, the very thing that
is judged here: where a continued command ends.
"""
