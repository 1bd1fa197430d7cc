import contextlib
import json
import os
import sys
import time
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

EMULATOR = SimpleNamespace(**json.loads(os.environ["EMULATOR"]))
ADDRESS = urlsplit(EMULATOR.url)


def keep_to_the_emulator(event, args):
    """Stops a client before it looks up or calls any other address."""
    if event not in ("socket.getaddrinfo", "socket.connect"):
        return
    address = args[1] if event == "socket.connect" else args
    if tuple(address[:2]) != (ADDRESS.hostname, ADDRESS.port):
        pytest.exit(f"A client tried to reach {address[:2]}, which is not the emulator.")


sys.addaudithook(keep_to_the_emulator)


@pytest.fixture(scope="session")
def emulator():
    return EMULATOR


@pytest.fixture(scope="session")
def eventually():
    """Waits for what a client has no waiter for, and gives the first true result. An error of `retry_when` is not a result."""

    def wait(poll, retry_when=()):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            with contextlib.suppress(retry_when):
                if found := poll():
                    return found
            time.sleep(0.05)
        return poll() or pytest.fail("It did not come about in a minute.")

    return wait
