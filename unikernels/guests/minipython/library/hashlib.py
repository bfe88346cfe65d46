# SPDX-License-Identifier: BSD-2-Clause
"""SHA-256 that can also give hex. It takes no more data once it has given a digest."""

import uhashlib


class sha256:
    name = "sha256"
    digest_size = 32

    def __init__(self, data=b""):
        self._state = uhashlib.sha256(data)
        self._digest = None

    def update(self, data):
        self._state.update(data)

    def digest(self):
        if self._digest is None:
            self._digest = self._state.digest()
        return self._digest

    def hexdigest(self):
        return self.digest().hex()
