# SPDX-License-Identifier: BSD-2-Clause
"""Approximate e to fifty places."""

PLACES = 50
SPARE = 5

term = total = 10 ** (PLACES + SPARE)
n = 0
while term:
    n += 1
    term //= n
    total += term
digits = str(total)[:-SPARE]
print(f"e = {digits[0]}.{digits[1:]}")
