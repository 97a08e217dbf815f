"""TCP keepalive. A machine that vanishes closes no connection, and a NAT forgets one that is silent."""

import socket

import aiohttp

_PROBES = 3


def enable_keepalive(connection: socket.socket, every_s: int, *, also_sending: bool = False) -> None:
    """The connection breaks once three probes go unanswered.

    With `also_sending`, so it does when what was sent is not taken within that time.
    """
    if connection.family not in (socket.AF_INET, socket.AF_INET6):
        return
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    options = dict.fromkeys(("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL"), every_s)
    options["TCP_KEEPCNT"] = _PROBES
    if also_sending:
        options["TCP_USER_TIMEOUT"] = 1000 * every_s * (1 + _PROBES)
    for name, value in options.items():
        if hasattr(socket, name):  # Systems differ in their names.
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def keepalive_socket(address: aiohttp.AddrInfoType, every_s: int) -> socket.socket:
    """A socket factory for aiohttp."""
    probing = socket.socket(*address[:3])
    enable_keepalive(probing, every_s)
    return probing
