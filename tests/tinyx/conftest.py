# SPDX-License-Identifier: BSD-2-Clause
"""Fixtures for all the tests of tinyx."""

import pytest


@pytest.fixture(scope="session")
def no_kernel(tmp_path_factory: pytest.TempPathFactory) -> str:
    """An option for images that are never booted, which spares building Linux."""
    path = tmp_path_factory.mktemp("kernel") / "kernel"
    path.write_bytes(b"\x7fELF")
    return f"--kernel={path}"
