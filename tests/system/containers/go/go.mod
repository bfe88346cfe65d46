// SPDX-License-Identifier: BSD-2-Clause

module bindings

go 1.24

require chaos.invalid/chaos v0.0.0

replace chaos.invalid/chaos => ../../../../libchaos/go
