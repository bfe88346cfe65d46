# SPDX-License-Identifier: BSD-2-Clause

noop_NETWORK := none
