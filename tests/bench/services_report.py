# SPDX-License-Identifier: BSD-2-Clause
"""Summarise what the load tools of services.sh printed, and fail if they saw an error."""

import json
import re
import sys
from pathlib import Path

LABELS = {
    "one": "one request at a time",
    "many": "16 at a time",
    "connect": "a connection for each",
    "large": "1 MiB downloads",
}
FAULT = r"(Non-2xx|(Failed requests|Queries lost): +[1-9]|Response codes: +(?!NOERROR.*100.00| )).*"

Figures = dict[str, float]


def numbers(label: str, text: str) -> list[float]:
    """Return the numbers after a label, in ab's, dnsperf's or chaos's output."""
    return [float(value) for value in re.findall(f"(?m)^ *(?:{label}) *([0-9.]+)", text)]


def read_case(text: str) -> Figures:
    if fault := re.search(FAULT, text):
        sys.exit(f"{text.splitlines()[0]}: {fault[0]}")
    few, many = numbers("Complete requests:|Queries completed:", text)
    slow, fast = numbers("Requests per second:|Queries per second:", text)

    def per_request(counter: str) -> float:
        start, middle, end = numbers(counter, text)
        return ((end - middle) - (middle - start)) / (many - few)

    figures = {
        "per_second": (many - few) / (many / fast - few / slow),
        "guest_cpu_us": per_request('"cpu_ns":') / 1e3,
        "frames_sent": per_request("frames:"),
    }
    # dnsperf gives no median.
    if means := numbers(r"Average Latency \(s\):", text):
        return figures | {"latency_us": means[-1] * 1e6}
    return figures | {"latency_us": numbers("50,", text)[-1] * 1e3}


def main(path: Path, clock: str) -> None:
    results: dict[str, dict[str, dict[str, Figures]]] = {}
    for text in re.split("^== ", path.read_text(), flags=re.MULTILINE)[1:]:
        service, guest, case = text.split(maxsplit=3)[:3]
        results.setdefault(service, {}).setdefault(case, {})[guest] = read_case(text)

    print(f"Unikernels beside Linux, under load from Dom0: emulated, {clock} clock, one CPU")
    for service, cases in results.items():
        print(f"\n{service.upper():32} {'a second':>10} {'latency':>14} {'CPU in guest':>14}")
        for case, guests in cases.items():
            for index, (guest, figures) in enumerate(guests.items()):
                print(
                    f"{'' if index else LABELS[case]:22} {guest:9} {figures['per_second']:10,.1f}"
                    f" {figures['latency_us']:11,.0f} us {figures['guest_cpu_us']:11,.1f} us"
                )
    result = {"clock": clock, "results": results}
    path.with_suffix(".json").write_text(json.dumps(result, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
