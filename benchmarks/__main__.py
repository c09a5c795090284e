"""`make bench`: every speed target, each in a process of its own. Fails if one is missed."""

import subprocess
import sys

SPEED = (
    "closing",
    "order_mail",
    "adjudicate_speed",
    "deliver_start",
    "growth",
    "deadline_flood",
    "large_map",
    "workers",
    "readers",
)

missed = [name for name in SPEED if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode]
sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)
