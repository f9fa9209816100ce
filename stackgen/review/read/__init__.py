"""Readers that turn a build file into what it builds. Nothing in a file is ever run."""
