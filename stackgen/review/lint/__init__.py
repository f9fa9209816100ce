"""Finds the faults that a build would pass over in silence."""
