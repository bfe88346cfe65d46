# SPDX-License-Identifier: BSD-2-Clause
"""A guest's config."""

from collections.abc import Mapping
from typing import Any

from . import _ffi, _values
from ._handle import Handle
from ._native import Text, each
from ._values import Value


def _assign(settings: Handle, key: str, value: Value) -> None:
    if key not in _values.DEVICE_KEYS and _values.is_scalar(value):
        _ffi.settings_set(settings, key, _values.scalar(key, value))
        return
    _ffi.settings_set(settings, key, None)
    if value is None:
        return
    if key in _values.DEVICE_KEYS:
        _ffi.settings_set(settings, key, "")
        for device in _values.devices(key, value):
            _ffi.settings_add_device(settings, key, [w for pair in device.items() for w in pair])
    else:
        for item in _values.items(key, value):
            _ffi.settings_add(settings, key, item)


def _resolve(address: int, directory: Text | None, values: Mapping[str, Value]) -> Handle:
    settings = Handle(address, _ffi.settings_free)
    _ffi.settings_set_directory(settings, directory)
    for key, value in values.items():
        _assign(settings, key, value)
    return Handle(_ffi.config_new(settings), _ffi.config_free, survives_fork=True)


class Config:
    """A checked config with its defaults filled in, which never changes. It needs no Xen.

        Config("web.cfg", name=name, disk=[{"vdev": "xvda", "target": path}])

    The keys are those of chaos.cfg(5), and win over the file's. Their values are literal. Relative
    paths start from `directory`, or else from the one that is current when the config is used.
    """

    def __init__(
        self, path: Text | None = None, /, *, directory: Text | None = None, **settings: Value
    ) -> None:
        address = _ffi.settings_new() if path is None else _ffi.settings_load(path)
        self._handle = _resolve(address, directory, settings)

    @classmethod
    def _of(cls, handle: Handle) -> "Config":
        config = cls.__new__(cls)
        config._handle = handle
        return config

    @classmethod
    def _own(cls, address: int) -> "Config":
        return cls._of(Handle(address, _ffi.config_free, survives_fork=True))

    @classmethod
    def parse(cls, text: str, /, **settings: Value) -> "Config":
        """Make a config from the text of a file."""
        return cls._of(_resolve(_ffi.settings_parse(text, "config"), None, settings))

    def replace(self, **settings: Value) -> "Config":
        """Return a config with these keys changed. Defaults that were filled in stay."""
        return self.parse(str(self), **settings)

    def string(self, key: str, index: int = 0) -> str | None:
        """Return a value such as "kernel", or "vif.mac" for the vif at `index`."""
        return _ffi.config_get_string(self._handle, key, index)

    def number(self, key: str, index: int = 0) -> int:
        """Return a number, or 0. Sizes are in MiB, and a list gives its length."""
        return _ffi.config_get_number(self._handle, key, index)

    def label(self, key: str) -> str | None:
        return _ffi.config_label(self._handle, key)

    @property
    def warnings(self) -> list[str]:
        """A line for each of the file's keys that was ignored."""
        return list(each(_ffi.config_warning, self._handle))

    def to_dict(self) -> dict[str, Any]:
        """Return what `chaos config` prints."""
        import json

        return dict(json.loads(_ffi.config_json(self._handle)))

    def __str__(self) -> str:
        return _ffi.config_format(self._handle)

    def __repr__(self) -> str:
        return f"<chaos.Config name={self.string('name')!r}>"

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Config) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Config.parse, (str(self),)
