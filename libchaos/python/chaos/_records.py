# SPDX-License-Identifier: BSD-2-Clause
"""What the host lists. Each record is a copy, and shows things as they were."""

from dataclasses import dataclass
from datetime import UTC, datetime

from . import _ffi
from ._config import Config
from ._handle import Handle
from ._native import ExitStruct, each


def moment(nanoseconds: int) -> datetime:
    return datetime.fromtimestamp(nanoseconds / 1e9, UTC)


@dataclass(frozen=True)
class Exit:
    """How a command ended."""

    status: int  # as a shell has it: 128 and its number for a signal
    cause: str  # "exited", "out-of-memory", "timed-out" or "killed"

    @classmethod
    def _of(cls, ending: ExitStruct) -> "Exit | None":
        if not ending.cause:
            return None
        return cls(ending.status, _ffi.exit_word(ending.cause) or "unknown")


@dataclass(frozen=True)
class Image:
    """A container image."""

    id: str
    names: tuple[str, ...]
    volumes: tuple[str, ...]
    size: int  # in bytes
    time: datetime
    failure: str | None  # why it cannot be used

    @classmethod
    def _of(cls, image: Handle) -> "Image":
        return cls(
            _ffi.image_id(image),
            tuple(each(_ffi.image_name, image)),
            tuple(each(_ffi.image_volume, image)),
            _ffi.image_bytes(image),
            moment(_ffi.image_time_ns(image)),
            _ffi.image_failure(image),
        )


@dataclass(frozen=True)
class BakedImage:
    """A baked guest."""

    name: str
    config: Config | None
    size: int  # in bytes
    time: datetime
    failure: str | None  # why it has no config

    @classmethod
    def _of(cls, baked: Handle) -> "BakedImage":
        config = _ffi.baked_config(baked)
        return cls(
            _ffi.baked_name(baked),
            Config._own(_ffi.config_copy(config)) if config else None,
            _ffi.baked_bytes(baked),
            moment(_ffi.baked_time_ns(baked)),
            _ffi.baked_failure(baked),
        )


@dataclass(frozen=True)
class Volume:
    """A container's named volume."""

    name: str
    size: int  # in bytes

    @classmethod
    def _of(cls, volume: Handle) -> "Volume":
        return cls(_ffi.volume_name(volume), _ffi.volume_bytes(volume))


@dataclass(frozen=True)
class Network:
    """A managed network."""

    name: str
    subnet: str
    subnet6: str | None
    gateway: str
    internal: bool
    guests: int

    @classmethod
    def _of(cls, network: Handle) -> "Network":
        return cls(
            _ffi.network_name(network),
            _ffi.network_subnet(network),
            _ffi.network_subnet6(network),
            _ffi.network_gateway(network),
            bool(_ffi.network_flags(network) & _ffi.NETWORK_INTERNAL),
            _ffi.network_guests(network),
        )


@dataclass(frozen=True)
class Pool:
    """Shells that chaosd keeps ready."""

    config: Config
    target: int
    ready: int
    hits: int
    failure: str | None  # why it cannot be refilled

    @classmethod
    def _of(cls, pool: Handle) -> "Pool":
        return cls(
            Config._own(_ffi.config_copy(_ffi.pool_config(pool))),
            _ffi.pool_target(pool),
            _ffi.pool_ready(pool),
            _ffi.pool_hits(pool),
            _ffi.pool_failure(pool),
        )
