# SPDX-License-Identifier: BSD-2-Clause
"""A package for main.py to import."""

from .square import area  # noqa: F401
