# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if a kernel update could link our back ends to the real xenbus."""

import shutil
import subprocess

import pytest
from chaoslab.common import CHECKOUT

NEW_CALL = """
int new_call(void);
int new_call(void) { return xenbus_exists(XBT_NIL, "a", "b"); }
"""


@pytest.mark.only_in_test_all
def test_a_xenbus_call_that_is_not_renamed_fails_the_build(tmp_path):
    tool = [CHECKOUT / "lab/tool", "source", "linux-backends"]
    source = subprocess.run(tool, check=True, capture_output=True, text=True).stdout.strip()
    shutil.copytree(source, tmp_path / "linux")
    with (tmp_path / "linux/drivers/block/xen-blkback/xenbus.c").open("a") as file:
        file.write(NEW_CALL)
    make = ["make", "modules", f"KMOD={tmp_path}/kmod", f"LINUX_SOURCE={tmp_path}/linux"]
    make += ["noxs-y=netdev.o", "netback-objects="]  # The rest would only take time.
    done = subprocess.run(make, cwd=CHECKOUT, check=False, capture_output=True, text=True)
    assert done.returncode != 0
    assert "noxs-blkback: this kernel's driver calls xenbus_exists," in done.stderr
    assert not list(tmp_path.glob("kmod/*.ko"))
