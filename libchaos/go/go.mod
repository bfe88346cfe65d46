// SPDX-License-Identifier: BSD-2-Clause

module chaos.invalid/chaos

go 1.24
