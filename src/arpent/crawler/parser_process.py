"""A parser process: it reads pickled calls on standard input, and writes each result on standard output."""

import faulthandler
import gc
import os
import pickle
import struct
import sys
import traceback
from importlib import import_module

from arpent.core.messages import Message

LENGTH = struct.Struct("<I")


def describe_bug(error: BaseException) -> str:
    return Message("a bug in arpent ({kind}: {text})", kind=type(error).__name__, text=str(error)[:200])


def serve(modules: list[str]) -> None:
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints must not corrupt the results
    faulthandler.enable()  # the parent logs standard error when this process dies
    for module in modules:
        import_module(module)
    gc.freeze()
    gc.set_threshold(50_000)  # a page makes thousands of nodes, and hardly any cycle
    calls = sys.stdin.buffer
    while len(header := calls.read(LENGTH.size)) == LENGTH.size:
        function, arguments = pickle.loads(calls.read(LENGTH.unpack(header)[0]))
        try:
            result = pickle.dumps((function(*arguments), None, ""), pickle.HIGHEST_PROTOCOL)
        except SystemExit:
            raise
        except BaseException as error:  # noqa: BLE001  a panic in a Rust library is no Exception
            result = pickle.dumps((None, describe_bug(error), traceback.format_exc()))
        results.write(LENGTH.pack(len(result)) + result)
        results.flush()


if __name__ == "__main__":
    serve(sys.argv[1:])
