# SPDX-License-Identifier: BSD-2-Clause
"""The lab: a Debian 13 Xen host under QEMU, and the root that builds for it."""
