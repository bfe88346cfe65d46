# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if a Python value could become another key, or chaos.h outgrew the bindings."""

import ctypes
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from chaoslab.common import CHECKOUT

import chaos
from chaos import _native, _values

LIBRARY = ctypes.CDLL(str(CHECKOUT / "build/lib/libchaos.so.1"))
TRICKY = ['a"; memory = 9 #', "b'\\x41\\", "é, [c] $d", "1; vcpus=2"]


def overridden(**settings):
    """Return the config that a fork or a restore makes of these."""
    kinds = _native.TEXT, _native.TEXT, _native.TEXTS, _native.ERROR
    parse = _native.Function("config_parse", _native.POINTER, *kinds)
    return chaos.Config._own(parse("", "config", _values.overrides(settings)))


@pytest.fixture(params=[chaos.Config, overridden])
def make(request):
    return request.param


@pytest.mark.parametrize("text", TRICKY)
def test_a_value_is_literal(make, text):
    config = make(image="box", command=[text, "", "\n"], env={"A": text}, labels={"k": text})
    assert [config.string("command", index) for index in range(4)] == [text, "", "\n", None]
    assert (config.string("env"), config.label("k")) == (f"A={text}", text)
    assert (config.number("memory"), config.number("vcpus")) == (512, 1)
    assert make(cmdline=text).string("cmdline") == text


def test_each_kind_of_value(make):
    disk = {"target": Path("/a,b"), "vdev": "xvdc"}
    config = make(image=b"box", memory="1G", vcpus=2, terminal=True, vif=[], disk=disk, user=None)
    numbers = [config.number(key) for key in ("memory", "vcpus", "terminal", "vif", "disk")]
    assert numbers == [1024, 2, 1, 0, 1]
    assert config.string("disk.target") == "/a,b"


@pytest.mark.parametrize(
    "settings, cause",
    [
        ({"name": "a\0b"}, "NUL"),
        ({"extra": b"\xff"}, "UTF-8"),
        ({"extra": "\ud800"}, "surrogate"),
        ({"labels": {"a=b": "c"}}, "="),
        ({"vif": {"bridge": "a,mtu=900"}}, "comma|bridge"),
        ({"vif": {"mtu=900,bridge": "a"}}, "option"),
        ({"name='a';memory": 9}, "key"),
    ],
)
def test_a_bad_value_is_refused(make, settings, cause):
    with pytest.raises(chaos.Invalid, match=cause):
        make(**settings)


@pytest.mark.parametrize("settings", [{"memory": 1.5}, {"vif": "bridge=a"}, {"labels": [None]}])
def test_a_value_of_another_type_is_refused(make, settings):
    with pytest.raises(TypeError, match=next(iter(settings))):
        make(**settings)


def test_settings_win_over_a_file(tmp_path):
    (tmp_path / "a.cfg").write_text('name = "a"; kernel = "k"; vif = ["", ""]; viridian = 1')
    config = chaos.Config(tmp_path / "a.cfg", directory="/srv", name="b", vif={"mtu": 9000})
    assert (config.to_dict()["name"], config.string("kernel")) == ("b", "/srv/k")
    assert (config.number("vif"), config.number("vif.mtu")) == (1, 9000)
    assert "viridian" in config.warnings[0]
    assert pickle.loads(pickle.dumps(config)) == config != config.replace(name="c")
    with pytest.raises(chaos.NotFound, match="b.cfg"):
        chaos.Config(tmp_path / "b.cfg")


def test_a_machine_without_xen_says_so():
    with pytest.raises(chaos.Unavailable) as caught:
        chaos.Host()
    assert pickle.loads(pickle.dumps(caught.value)).code == "unavailable"


def test_each_error_code_has_a_class():
    words = {_native.error_word(code) for code in range(100)}
    assert words == {kind.code for kind in [chaos.Error, *chaos.Error.__subclasses__()]}


@pytest.mark.parametrize(
    "old, new, faults",
    [
        ("/* Jobs */", "int chaos_new(void);", ["Python lacks chaos_new", "Go lacks chaos_new"]),
        ("uint32_t chaos_guest_id(", "uint64_t chaos_guest_id(", ["chaos_guest_id differs"]),
        ("EXEC_BOUND (1U << 1)", "EXEC_BOUND (1U << 2)", ["EXEC_BOUND differs"]),
        ("chaos_guest_sysrq(", "chaos_guest_key(", ["has no chaos_guest_sysrq"]),
    ],
)
def test_the_check_notices_a_change_to_the_header(tmp_path, old, new, faults):
    header = tmp_path / "chaos.h"
    header.write_text((CHECKOUT / "libchaos/chaos.h").read_text().replace(old, new))
    command = [sys.executable, "-B", CHECKOUT / "libchaos/bindings/check.py", header]
    environment = {"PYTHONPATH": str(CHECKOUT / "libchaos/python")}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert all(fault in done.stderr for fault in faults), done.stderr
