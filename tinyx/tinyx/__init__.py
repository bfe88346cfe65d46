# SPDX-License-Identifier: BSD-2-Clause
"""tinyx builds a small Linux VM around one application."""
