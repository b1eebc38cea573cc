#!/usr/bin/env python3
"""Times every command on a small and a large input, start-up included. Usage: breadth.py EMBERKIT

The inputs are drawn by emberkit itself, from scenes that nothing was tuned to.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCENE = """shadows = "hard"
shadow_size = 256
[[model]]
shape = "torus"
color = "#d07030"
rotation = { keys = [[0, [0, 0, 0]], [4, [200, 90, 0]]] }
[[model]]
shape = "limb"
position = [0.9, 0, 0]
"""

# Each job sees a folder `frames`, a picture `photo.png`, a model `rig.glb` and `scene.toml`. SIZE is the picture's.
JOBS = [
    "flipbook frames -o book --frames 6",
    "play book -o still.png --at 1.5",
    "play book -o slow.webp --slow 2",
    "play book -o slow.gif --slow 2",
    "skin rig.glb -o baked.glb",
    "pose baked.glb -o posed.glb",
    "fx edges photo.png -o out.png",
    "fx edges photo.png -o out.png --preset neon",
    "fx bloom photo.png -o out.jpg",
    "fx haze photo.png -o out.webp --preset desert --duration 0.4",
    "fx edges frames -o lines",
    "render rig.glb -o out.png --size SIZE",
    "render scene.toml -o out.png --size SIZE",
    "export web photo.png -o site --title Hello",
    "export web book -o player",
    *[f"export {engine} book -o {engine}" for engine in ["three", "godot", "unity", "unreal", "wgsl"]],
]

# The frames' size and seconds, the picture's size, and the rig's vertices.
INPUTS = [("128x128", "0.4", "640x360", "2000"), ("768x768", "0.8", "2560x1440", "300000")]


def main(program: str) -> None:
    columns: list[list[float]] = []
    for frames, seconds, size, vertices in INPUTS:
        with tempfile.TemporaryDirectory() as folder:

            def run(*command: str, folder: str = folder) -> float:
                start = time.perf_counter()
                subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
                return time.perf_counter() - start

            Path(folder, "scene.toml").write_text(SCENE, encoding="utf-8")
            run(program, "render", "scene.toml", "-o", "frames", "--size", frames, "--duration", seconds, "--transparent")
            run(program, "render", "scene.toml", "-o", "photo.png", "--size", size)
            run(sys.executable, str(Path(__file__).resolve().parent / "skinning/oracle.py"), "tube", "rig.glb", "--vertices", vertices)
            columns.append([run(program, *job.replace("SIZE", size).split()) for job in JOBS])
    for job, small, large in zip(JOBS, *columns):
        print(f"{small:6.2f} s {large:6.2f} s  {job}")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
