# SPDX-License-Identifier: BSD-2-Clause

dnsd_NETWORK := server
dnsd_SAMPLES := $(dnsd_FOLDER)/dnsd.zone
