"""Fetching sources and driving the real builders."""
