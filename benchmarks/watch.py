"""python watch.py COMMAND...: runs a command, and prints as JSON what it cost and what it printed.

This is a small process of its own, since a child's peak memory starts from its parent's.
"""

import json
import resource
import subprocess
import sys
import time

if __name__ == "__main__":
    began = time.perf_counter()
    run = subprocess.run(sys.argv[1:], capture_output=True, text=True)
    seconds, peak = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(json.dumps([seconds, megabytes, run.returncode, run.stdout, run.stderr]))
