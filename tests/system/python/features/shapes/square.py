# SPDX-License-Identifier: BSD-2-Clause
def area(side):
    return side * side
