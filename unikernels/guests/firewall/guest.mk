# SPDX-License-Identifier: BSD-2-Clause

firewall_NETWORK := vif
firewall_SAMPLES := $(firewall_FOLDER)/firewall.rules
