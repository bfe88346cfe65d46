# SPDX-License-Identifier: BSD-2-Clause

mirror_NETWORK := server
