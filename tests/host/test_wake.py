# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if chaos-wake needed Xen to refuse an option or a config, or gave no cause."""

import subprocess

import pytest
from chaoslab.common import CHECKOUT

NEEDED = ["--zone", "lab.test", "--listen", "127.0.0.1", "--idle", "1"]
WEB = 'name = "web"; kernel = "k"; vif = [ "ip=192.0.2.1" ]\n'


def check_refused(words, cause):
    command = [CHECKOUT / "build/bin/chaos-wake", *words]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 2
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (NEEDED[2:], "--zone is needed"),
        (NEEDED[:4], "--idle is needed"),
        ([*NEEDED, "second"], "name one folder"),
        ([*NEEDED, "--zone", "a..b"], "--zone takes a domain"),
        ([*NEEDED, "--zone", ""], "--zone takes a domain"),
        ([*NEEDED, "--listen", "localhost"], "--listen takes an IP address"),
        ([*NEEDED, "--listen", "[::1]:65536"], "--listen takes an IP address"),
        ([*NEEDED, "--idle", "0"], "from 1 to"),
        ([*NEEDED, "--rate", "-1"], "from 1 to"),
        ([*NEEDED, "--sleep", "nap\n"], "destroy, pause or save"),
        ([*NEEDED, "--guests"], "--guests needs a value"),
        ([*NEEDED, "-xy"], 'unknown option "-x"'),
        ([*NEEDED, "--listen", "[::1]:5353", "--listen", "::1"], "No such file"),
    ],
)
def test_a_wrong_option_is_named(words, cause):
    check_refused(["absent", *words], cause)


@pytest.mark.parametrize(
    ("configs", "cause"),
    [
        ([], "has no config"),
        ([WEB + "memroy = 4"], '0.cfg:2: unknown key "memroy"'),
        ([WEB + 'vif = [ "ip=2001:db8::1" ]'], "nothing could start it"),
        ([WEB + 'vif = [ "ip=192.0.2.1,script=vif-route" ]'], "must be on a Linux bridge"),
        ([WEB + 'name = "a.b"'], "a service's name is up to 63"),
        ([WEB + 'kernel = ""'], 'it has no "kernel"'),
        ([WEB, WEB + 'name = "WEB"'], '1.cfg: the service "web" has that name too'),
        (
            [WEB, WEB + r"""name = "b"; vif = [ 'vifname=a"\\', 'ip=::1 192.0.2.1/24,mtu=900' ]"""],
            '"web" has that address too',
        ),
        (
            [WEB, WEB + 'name = "b"; vif = [ "ip=192.0.2.2,mac=06:00:c0:00:02:01" ]'],
            '"web" has that MAC address too',
        ),
    ],
)
def test_a_config_that_cannot_be_a_service_is_named(tmp_path, configs, cause):
    (tmp_path / "notes.txt").write_text("no config")
    for number, text in enumerate(configs):
        (tmp_path / f"{number}.cfg").write_text(text)
    check_refused([*NEEDED, tmp_path], cause)
