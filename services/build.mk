# SPDX-License-Identifier: BSD-2-Clause
# Programs that use libchaos through chaos.h alone.

include $(wildcard services/*/build.mk)
