# SPDX-License-Identifier: BSD-2-Clause

# Looked up once, and only if a recipe needs it.
MBEDTLS_SOURCE ?= $(eval MBEDTLS_SOURCE := $$(shell lab/tool source mbedtls))$(MBEDTLS_SOURCE)

EVEREST := $(UK)/mbedtls/3rdparty/everest
MBEDTLS_FLAGS := -isystem $(UK)/mbedtls/include -isystem $(EVEREST)/include \
	-isystem $(EVEREST)/include/everest -isystem $(EVEREST)/include/everest/kremlib \
	-iquote $(tlsproxy_FOLDER) -DMBEDTLS_CONFIG_FILE='"mbedtls_options.h"'
MBEDTLS_PORT := $(UK)/mbedtls.stamp $(tlsproxy_FOLDER)/mbedtls_options.h

# Only the arithmetic is worth the compiler's time.
EVEREST_PARTS := everest x25519 Hacl_Curve25519_joined
MBEDTLS_HOT := aes aesni bignum bignum_core chacha20 constant_time ecp_curves gcm poly1305 \
	sha256 sha512 $(EVEREST_PARTS)
MBEDTLS_COLD := asn1parse asn1write base64 chachapoly cipher cipher_wrap ecdh ecdsa ecp md oid pem \
	pk pk_ecc pk_wrap pkparse platform_util rsa rsa_alt_helpers sha1 x509 x509_crt \
	$(addprefix psa_,crypto crypto_aead crypto_cipher crypto_client crypto_ecp crypto_hash \
		crypto_driver_wrappers_no_static crypto_mac crypto_rsa crypto_slot_management util) \
	$(addprefix ssl_,ciphersuites msg tls tls12_server tls13_generic tls13_keys tls13_server)
mbedtls_objects = $(1:%=$(UK)/mbedtls-obj/%.o)
MBEDTLS_OBJECTS := $(call mbedtls_objects,$(MBEDTLS_HOT) $(MBEDTLS_COLD))

tlsproxy_NETWORK := server
tlsproxy_FLAGS := $(MBEDTLS_FLAGS)
tlsproxy_NEEDS := $(MBEDTLS_PORT)
tlsproxy_OBJECTS := $(MBEDTLS_OBJECTS)
tlsproxy_LINK := $(addprefix --wrap=mbedtls_,ecp_mul gcm_auth_decrypt gcm_crypt_and_tag)
tlsproxy_STACK_KIB := 64
$(call uk_objects,$(tlsproxy_FOLDER)/gcm.c) tidy/$(tlsproxy_FOLDER)/gcm.c: \
	UK_FLAGS := $(filter-out -mgeneral-regs-only,$(UK_FLAGS))

.PHONY: find-mbedtls
$(UK)/mbedtls.stamp: find-mbedtls
	@test -f '$(MBEDTLS_SOURCE)/library/ssl_tls13_server.c' || \
		{ echo 'MBEDTLS_SOURCE="$(MBEDTLS_SOURCE)" is not the folder of Mbed TLS 3.6' >&2; exit 1; }
	@mkdir -p $(@D)
	@test -e $@ -a "$$(readlink $(UK)/mbedtls)" = '$(abspath $(MBEDTLS_SOURCE))' || \
		{ ln -sfn '$(abspath $(MBEDTLS_SOURCE))' $(UK)/mbedtls && touch $@; }

# It needs SSE for AES-NI, and its byte-order helpers need memcpy() to be built in.
$(call mbedtls_objects,$(MBEDTLS_HOT)): MBEDTLS_LEVEL := -O2
$(call mbedtls_objects,$(MBEDTLS_COLD)): MBEDTLS_LEVEL := -O1
$(UK)/mbedtls-obj/%.o: $(MBEDTLS_PORT) $(tlsproxy_FOLDER)/guest.mk
	$(call announce,CC)
	$(Q)$(CC) $(filter-out -mgeneral-regs-only,$(UK_FLAGS)) -fbuiltin $(MBEDTLS_FLAGS) \
		-I$(UK)/mbedtls/library $(MBEDTLS_LEVEL) -c -o $@ \
		$(if $(filter $*,$(EVEREST_PARTS)),$(EVEREST),$(UK)/mbedtls)/library/$*.c
