"""Tests that need Debian 12, its archive and Buildah, but no compiled stack."""
