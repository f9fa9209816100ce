"""Reads build and launch logs."""
