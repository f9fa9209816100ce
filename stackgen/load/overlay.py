"""Lays a site's YAML over ours."""

from collections.abc import Sequence

from stackgen.load.yamlfile import Entries, Items, Node, read_yaml


def overlay_files(paths: Sequence[str]) -> Node:
    tree: Node = None
    for path in paths:
        tree = _overlay(tree, read_yaml(path))
    return tree


def _overlay(base: Node, site: Node) -> Node:
    """Mappings merge, lists grow, and a single value replaces."""
    if isinstance(base, Entries) and isinstance(site, Entries):
        for key, value in site.items():
            name = key.lower() if key.lower() in base else key
            base[name] = None if value is None else _overlay(base.get(name), value)
        return base
    if isinstance(base, Items) and site is not None:
        grown = Items([*base, *(site if isinstance(site, Items) else [site])])
        grown.place = base.place
        return grown
    return base if site is None else site
