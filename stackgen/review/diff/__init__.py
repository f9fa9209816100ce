"""Tells what a change to a build file means."""
