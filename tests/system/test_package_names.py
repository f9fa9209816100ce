"""apt can install every system package that the recipes name for Debian 12."""

import pytest

from stackgen.load.catalog import Catalog
from tests.real import host, stacks

pytestmark = pytest.mark.tools


def test_apt_knows_every_package():
    needs = Catalog().distro("debian12").packages.values()
    names = sorted({name for need in needs for name in (*need.build, *need.run)})
    with stacks.container(host.base_image()) as inside:
        inside("apt-get", "update", network=True)
        assert "Inst libibverbs-dev " in inside("apt-get", "install", "--simulate", *names)
