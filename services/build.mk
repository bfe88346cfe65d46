# SPDX-License-Identifier: BSD-2-Clause
# Programs that use libchaos through chaos.h alone.

SERVICE_OBJECTS = $(call objects,services/flags.c) $(DAEMON_OBJECTS)
TIDY_FILES += services/flags.c

include $(wildcard services/*/build.mk)
