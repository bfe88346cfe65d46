# SPDX-License-Identifier: BSD-2-Clause
# The tests that run libchaos and chaosd's pools on stand-ins for Xen and the stores.

STANDIN_SOURCES := $(wildcard tests/unit/standin/*.c)
STANDIN_TESTS := $(addprefix $(O)/unit/,test_jobs test_phases test_pools test_restart test_start)
TIDY_FILES += $(STANDIN_SOURCES)

$(STANDIN_TESTS): $(call sanitized,$(STANDIN_SOURCES) \
	$(addprefix chaosd/,pools.c pool_admin.c pool_file.c refill.c yield.c))
# Each __wrap_NAME that the objects define stands in for NAME.
$(STANDIN_TESTS): UNIT_LINK = $$(nm $(filter %.o,$^) | sed -n 's/.* [DRT] __wrap_/-Wl,--wrap=/p')
