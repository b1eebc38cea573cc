#!/usr/bin/env python3
"""Measures what a velocity pass gains on the demo's smoke, and what block compression loses on each CLIP.

Usage: extras.py [CLIP...] [--exe EMBERKIT]
"""

import argparse
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import PIL.Image

from playback import Flipbook, Image, decode_srgb, write_rgba
from score import STEP, bake, psnr, read_clip, truth


def save(frames: list[Image], folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    for number, frame in enumerate(frames):
        write_rgba(folder / f"effect_{number:04}.png", frame)
    return folder


def between_keys(frames: list[Image]) -> dict[int, Image]:
    return truth(frames, (i for i in range(len(frames)) if i % STEP))


def velocity(exe: str, work: Path) -> None:
    subprocess.run([exe, "demo", "-o", work / "demo"], check=True, capture_output=True)
    frames, passes = read_clip(work / "demo/frames"), read_clip(work / "demo/velocity")[::STEP]
    keys, wanted = save(frames[::STEP], work / "keys"), between_keys(frames)
    recodings = {"as it is": lambda v: v, "flipped": lambda v: 1 - v, "rescaled": lambda v: 0.5 + (v - 0.5) * 0.6, "gamma 2.2": lambda v: v ** (1 / 2.2)}
    for name, recode in {"none": None, **recodings}.items():
        flags = ["--velocity", str(save([np.dstack([recode(v[..., :3]), v[..., 3]]) for v in passes], work / "pass"))] if recode else []
        bake(exe, keys, work / "out", len(passes), 0.5, flags)
        print(f"velocity {name:10} {psnr(Flipbook.load(work / 'out/flipbook.json'), wanted):.2f} dB", flush=True)


def compression(exe: str, clip: Path, work: Path) -> None:
    # Cells of whole blocks, so that the compressed sheets have the layout of the plain ones.
    frames = [frame[: frame.shape[0] // 8 * 8, : frame.shape[1] // 8 * 8] for frame in read_clip(clip)]
    source, keys, wanted = save(frames, work / clip.stem), len(frames[::STEP]), between_keys(frames)
    bake(exe, source, work / "plain", keys, 0.5, [])
    bake(exe, source, work / "blocks", keys, 0.5, ["--format", "dds", "--compress", "all"])
    color, motion = (np.float32(PIL.Image.open(work / f"blocks/effect_{name}.dds").convert("RGBA")) / 255 for name in ("color", "motion"))
    book = Flipbook.load(work / "plain/flipbook.json")
    plain, bc5, bc7 = (psnr(b, wanted) for b in (book, replace(book, motion=motion), replace(book, color=decode_srgb(color))))
    print(f"{clip.name:20} {plain:.2f} dB; BC5 loses {plain - bc5:.2f}, BC7 loses {plain - bc7:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clips", nargs="*", type=Path, metavar="CLIP")
    parser.add_argument("--exe", default="target/release/emberkit")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        velocity(args.exe, Path(scratch))
        for clip in args.clips:
            compression(args.exe, clip, Path(scratch))


if __name__ == "__main__":
    main()
