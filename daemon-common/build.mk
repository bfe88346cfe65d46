# SPDX-License-Identifier: BSD-2-Clause

DAEMON_SOURCES := $(wildcard daemon-common/*.c)
DAEMON_OBJECTS := $(call objects,$(DAEMON_SOURCES)) $(O)/lib/libchaos.a
TIDY_FILES += $(DAEMON_SOURCES)
HOST_FLAGS += -iquote daemon-common
