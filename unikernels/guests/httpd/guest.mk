# SPDX-License-Identifier: BSD-2-Clause

httpd_NETWORK := server
httpd_SAMPLES := $(UK)/samples/httpd.tar
# Debian ships llhttp only compiled. Of the C library it needs just these, for a debugging aid.
httpd_OBJECTS := $(filter /%,$(shell $(CC) -print-file-name=libllhttp.a 2>/dev/null))
httpd_LINK := --defsym=fprintf=abort --defsym=stderr=0
