# SPDX-License-Identifier: BSD-2-Clause
"""The application in python.tar."""

import flask  # type: ignore[import-not-found]

app = flask.Flask(__name__)
app.add_url_rule("/", "hello", lambda: "hello")

if __name__ == "__main__":
    app.run(host="0.0.0.0", port=5000)
