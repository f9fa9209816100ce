"""Reads RPM specs: their macros, conditionals and sections."""
