#!/usr/bin/env python3
"""Times everyday jobs through the command, and checks what they make. Inputs are rendered into WORK once.

Usage: jobs.py WORK [--exe EMBERKIT]
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from playback import Flipbook, read_rgba


def smoke(work: Path, size: int, frames: int) -> Path:
    folder = work / f"smoke_{size}_{frames}"
    if not folder.exists():
        script = Path(__file__).with_name("smoke.py")
        subprocess.run([sys.executable, script, folder, "--size", str(size), "--frames", str(frames)], check=True)
    return folder


def timed(exe: str, label: str, *arguments: object) -> None:
    """Prints the best wall time and the largest peak memory of three runs."""
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        command = ["/usr/bin/time", "-f", "%M", exe, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        runs.append((time.perf_counter() - start, int(done.stderr.split()[-1])))
    print(f"{label:58} {min(run[0] for run in runs):6.2f} s {max(run[1] for run in runs) / 1000:6.0f} MB", flush=True)


def playback_difference(exe: str, out: Path) -> None:
    book, worst = Flipbook.load(out / "flipbook.json"), 0.0
    for position in np.linspace(0, book.frames - 1, 12):
        subprocess.run([exe, "play", out, "--at", str(position), "-o", out / "still.png"], capture_output=True, check=True)
        wanted = book.still(position).clip(0, 1)
        worst = max(worst, float(np.abs(read_rgba(out / "still.png") - wanted)[wanted[..., 3] > 0.5].max(initial=0)))
    print(f"play --at against playback.py: at most {worst * 255:.2f} of 255")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--exe", default="target/release/emberkit")
    args = parser.parse_args()
    out = args.work / "out"
    print(f"{os.cpu_count()} cores")

    def bake(size: int, frames: int, flags: str = "") -> None:
        timed(args.exe, f"{frames} frames of {size} px {flags}", "flipbook", smoke(args.work, size, frames), "-o", out, *flags.split())

    bake(256, 61)
    bake(256, 61, "--frames 16")
    for flags in ("--motion-scale 0.25", "", "--two-way", "--format dds", "--budget 1MB", "--budget 4MB"):
        bake(512, 253, flags)
    bake(1024, 100)
    bake(1024, 1000)
    bake(1024, 100, "--budget 1.6MB")
    bake(1024, 1000, "--budget 16MB")
    bake(1024, 240, "--size 2048")
    playback_difference(args.exe, out)
    timed(args.exe, "play --at", "play", out, "--at", 2.25, "-o", out / "still.png")
    for name in ("frames", "slow.png", "slow.gif", "slow.webp"):
        timed(args.exe, f"play -o {name}", "play", out, "-o", out / name)


if __name__ == "__main__":
    main()
