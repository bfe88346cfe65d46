#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "request/CASE MICROSECONDS".
set -euo pipefail

chaos image import /share/python.tar python >&2
cp /share/sandbox /tmp
python3 /share/sandbox_times.py python /usr/share/doc/libchaos-dev/examples/sandbox/sandbox.py
python3 /share/sandbox_times.py go /tmp/sandbox
python3 /share/sandbox_times.py run
