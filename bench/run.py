"""Every figure of docs/benchmarks.md, which takes about two hours: `run.py [NAME...]`."""

import subprocess
import sys

from harness import HERE

BENCHMARKS = {
    "audit": (),
    "harvest": (),
    "latency": (),
    "size": (),
    "millions": (),
    "mapping": (),
    "keyword_import": ("export", "distinct", "xlsx", "inline"),
    "workers": (),
    "views": (),
    "listings": (),
    "refresh": (),
    "repeat": (),
    "search": (),
    "meaning": (),
    "logs": (),
    "speed": (),
}

if __name__ == "__main__":
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        sys.exit(f"There is no benchmark named {unknown[0]}. Choose among: {', '.join(BENCHMARKS)}.")
    failed = []
    for name in names:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, HERE / f"{name}.py", *BENCHMARKS[name]]).returncode:
            failed.append(name)
    sys.exit(f"Failed or missed its target: {', '.join(failed)}" if failed else 0)
