# SPDX-License-Identifier: BSD-2-Clause

daytime_NETWORK := small
