# SPDX-License-Identifier: BSD-2-Clause
# What the tests of firewall and tlsproxy need.

# No private key is kept in the repository.
TEST_KEYS := $(O)/test-guests/keys
$(TEST_KEYS): tests/system/make-keys
	$(call announce,GEN)
	$(Q)$< $@
build-system-test-files: $(TEST_KEYS)

GUEST_TEXT_SOURCES := unikernels/core/format.c unikernels/core/span.c
FIREWALL_LOGIC := $(patsubst %,$(firewall_FOLDER)/%.c,filter flows packet rules stations)
FIREWALL_TESTS := tests/unit/test_firewall_filter.c tests/unit/test_firewall_rules.c
IDENTITY_TEST := tests/unit/test_tlsproxy_identity.c
IDENTITY_USERS := $(call sanitized,$(IDENTITY_TEST) $(tlsproxy_FOLDER)/identity.c) \
	tidy/$(IDENTITY_TEST)

$(call sanitized,$(GUEST_TEXT_SOURCES) $(FIREWALL_LOGIC) $(FIREWALL_TESTS)) \
	$(FIREWALL_TESTS:%=tidy/%) $(IDENTITY_USERS): private HOST_FLAGS += -Iunikernels
$(FIREWALL_TESTS:tests/%.c=$(O)/%): $(call sanitized,$(GUEST_TEXT_SOURCES) $(FIREWALL_LOGIC))

# The guest's own objects of Mbed TLS also run here, which saves compiling it twice.
$(IDENTITY_USERS): $(MBEDTLS_PORT)
$(IDENTITY_USERS): private HOST_FLAGS += $(MBEDTLS_FLAGS) -DTEST_KEYS='"$(TEST_KEYS)"'
$(O)/unit/test_tlsproxy_identity: UNIT_LINK = -no-pie -Wl,--gc-sections
$(O)/unit/test_tlsproxy_identity: $(MBEDTLS_OBJECTS) $(TEST_KEYS) \
	$(call sanitized,$(GUEST_TEXT_SOURCES) $(tlsproxy_FOLDER)/identity.c)

GCM_TEST := tests/unit/test_tlsproxy_gcm.c
GCM_USERS := $(call sanitized,$(GCM_TEST) $(tlsproxy_FOLDER)/gcm.c) tidy/$(GCM_TEST)
$(GCM_USERS): $(MBEDTLS_PORT)
$(GCM_USERS): private HOST_FLAGS += $(MBEDTLS_FLAGS)
$(O)/unit/test_tlsproxy_gcm: UNIT_LINK = -no-pie -Wl,--gc-sections \
	-Wl,--wrap=mbedtls_gcm_auth_decrypt,--wrap=mbedtls_gcm_crypt_and_tag
$(O)/unit/test_tlsproxy_gcm: $(MBEDTLS_OBJECTS) $(call sanitized,$(tlsproxy_FOLDER)/gcm.c)
