# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if `make deb-update` kept an old Xen, or lost the cache to a dead mirror."""

import pytest
from chaoslab import roots, sources
from chaoslab.common import LabError


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The versions of Xen that Debian has released. With none, it cannot be reached."""
    versions = ["4.20.1"]

    def bootstrap(target, packages, options):
        if not versions:
            raise LabError("no mirror")
        (target / "usr/src/debian").mkdir(parents=True)
        (target / f"usr/src/debian/xen_{versions[-1]}.dsc").touch()

    monkeypatch.setenv("CHAOS_CACHE", str(tmp_path))
    monkeypatch.setattr(roots, "bootstrap", bootstrap)
    return versions


def xen():
    return sources.download("xen_*.dsc").stem


def test_each_update_brings_the_newest_xen_and_drops_the_old_root(mirror, tmp_path):
    for version in "4.20.2", "4.20.3":
        before = xen()
        mirror.append(version)
        assert xen() == before
        roots.update()
        assert xen() == f"xen_{version}"
    assert list(tmp_path.glob("build-root-*")) == [roots.build_root().parent]


def test_a_failed_update_changes_nothing(mirror, tmp_path):
    root = roots.build_root()
    mirror.clear()
    with pytest.raises(LabError):
        roots.update()
    assert roots.build_root() == root
    assert xen() == "xen_4.20.1"
    mirror.append("4.20.2")
    roots.update()
    assert [path for path in tmp_path.iterdir() if path.is_dir()] == [roots.build_root().parent]
