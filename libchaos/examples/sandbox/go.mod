// SPDX-License-Identifier: BSD-2-Clause

module sandbox

go 1.24

require chaos.invalid/chaos v0.0.0

replace chaos.invalid/chaos => ../../go
