import subprocess
import sys

# The C library's own exit handlers run after Python is gone, so the pause gives the timer time to fire then.
TIMER_AT_EXIT = """
import asyncio, ctypes
from arpent.core import background

async def leave_a_timer():
    asyncio.get_running_loop().call_later(0.5, int)

background.run(leave_a_timer())
libc = ctypes.CDLL(None)
libc.__cxa_atexit(libc.sleep, ctypes.c_void_p(1), None)
"""


def test_a_timer_that_is_left_on_the_loop_does_not_crash_the_exit():
    ended = subprocess.run([sys.executable, "-c", TIMER_AT_EXIT], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, "")
