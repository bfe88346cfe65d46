# SPDX-License-Identifier: BSD-2-Clause

include tests/unit/build.mk
-include tests/system/build.mk
-include tests/bench/build.mk
