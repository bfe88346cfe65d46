# SPDX-License-Identifier: BSD-2-Clause

hello_NETWORK := server
