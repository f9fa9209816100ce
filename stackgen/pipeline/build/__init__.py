"""Drives the real builders over a rendered directory."""
