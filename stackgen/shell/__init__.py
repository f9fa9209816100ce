"""Quoting and proofs: the shell that rendered files and `verify` share."""
