"""Turns a hand-written build file into a stack file."""
