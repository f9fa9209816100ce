"""Finds what an installed stack really has."""
