# SPDX-License-Identifier: BSD-2-Clause
"""What the samples of the use cases come to."""

from samples import Samples, percentile_99
from tables import Row, Tables

PROXIES = {"tlsproxy": "tlsproxy", "nginx": "nginx in Linux"}
MIRRORS = {"unikernel": "Unikernel", "linux": "Linux"}
LOADS = 80, 106, 200
DATAGRAM_BITS = 1472 * 8


def _spread(values: list[int]) -> Row:
    tail = percentile_99(values)
    return {
        "median_ms": sorted(values)[len(values) // 2] / 1000,
        "p99_ms": tail / 1000 if tail else None,
    }


def firewalls(samples: Samples) -> Tables:
    rows: list[Row] = [
        {
            "clients": count,
            "offered_mbit": samples.at("offered/firewall", count) / 1000,
            "passed_mbit": samples.at("passed/firewall", count) / 1000,
            **_spread(samples.values("delay/firewall", count, count)),
        }
        for count in samples.numbers("passed/firewall")
    ]
    return {"firewalls": rows}


def proxies(samples: Samples) -> Tables:
    rows: list[Row] = [
        {"proxy": label, "clients": n, "a_second": 1e6 / samples.at(f"request/{case}", n)}
        for case, label in PROXIES.items()
        for n in samples.numbers(f"request/{case}")
    ]
    return {"proxies": rows}


def _echoes(samples: Samples, case: str, rate: int) -> Row:
    times = samples.values(f"echo/{case}", rate, rate)
    return {
        "offered_a_second": rate,
        "answered_a_second": len(times) / (samples.at(f"took/{case}", rate) / 1e6 + 1 / rate),
        "lost_%": 100 - 100 * len(times) / samples.at(f"sent/{case}", rate),
        **_spread(times),
    }


def newcomers(samples: Samples) -> Tables:
    rates = samples.numbers("sent/newcomers")
    return {"newcomers": [_echoes(samples, "newcomers", rate) for rate in rates]}


def backlog(samples: Samples, load: int) -> list[int]:
    """Return how many requests were being served or were waiting, as each one came."""
    interval = samples.at(f"interval/load-{load}", 0)
    stays = [(n * interval, n * interval + us) for n, us in samples.all[f"served/load-{load}"]]
    arrivals = range(samples.numbers(f"took/load-{load}")[0])
    return [sum(came <= n * interval < went for came, went in stays) for n in arrivals]


def _load(samples: Samples, load: int) -> Row:
    times = samples.values(f"served/load-{load}")
    return {
        "load_%": load,
        "offered_a_second": 1e6 / samples.at(f"interval/load-{load}", 0),
        "served_a_second": len(times) * 1e6 / samples.median(f"took/load-{load}"),
        "refused": len(samples.values(f"refused/load-{load}")),
        **_spread(times),
        "most_at_once": max(backlog(samples, load)),
    }


def overload(samples: Samples) -> Tables:
    return {"overload": [_load(samples, load) for load in LOADS]}


def _tcp_mbit(samples: Samples, name: str) -> float:
    return samples.numbers(name)[0] * 2**23 / samples.median(name)


def bandwidth(samples: Samples) -> Tables:
    made: Tables = {"bandwidth": []}
    for case, label in MIRRORS.items():
        rows = [_echoes(samples, case, rate) for rate in samples.numbers(f"sent/{case}")]
        most = max(float(row["answered_a_second"] or 0) for row in rows)
        made[case] = [{"guest": label, **row} for row in rows]
        made["bandwidth"].append(
            {
                "guest": label,
                "tcp_in_mbit": _tcp_mbit(samples, f"upload/{case}"),
                "tcp_out_mbit": _tcp_mbit(samples, f"download/{case}"),
                "udp_echo_mbit": most * DATAGRAM_BITS / 1e6,
            }
        )
    return made
