"""Checks Triptych's path tracer against Mitsuba 3.

Usage: python compare.py PROGRAM [--path PATH] [--spp N]    (needs: pip install mitsuba numpy)

Both render the scenes of exact_scenes.py. The exit status is 1 if the mean of any channel in any
block of a 4x4 grid differs by more than 1%.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import mitsuba
import numpy as np

from exact_scenes import SKY_ROWS, Floats, Scene, all_scenes, mitsuba_shape, sky, write_gltf

SIDE = 32
BLOCKS = 4
TOLERANCE = 0.01


def render_ours(scene: Scene, folder: Path, options: argparse.Namespace) -> Floats:
    write_gltf(scene, folder / "scene.gltf")
    environment = "none"
    if scene.sunlit:
        environment = str(folder / "sky.pfm")
        texels = sky((np.arange(SKY_ROWS) + 0.5) / SKY_ROWS)
        mitsuba.Bitmap(texels.astype(np.float32)).write(environment)
    settings = {
        "output": folder / "ours.pfm",
        "path": options.path,
        "size": f"{SIDE}x{SIDE}",
        "spp": options.spp,
        "eye": ",".join(map(str, scene.eye)),
        "target": ",".join(map(str, scene.target)),
        "fov": scene.fov_degrees,
        "env": environment,
    }
    flags = [f"--{name}={value}" for name, value in settings.items()]
    subprocess.run([options.program, "render", folder / "scene.gltf", *flags], check=True)
    return np.array(mitsuba.Bitmap(str(folder / "ours.pfm")), dtype=float)


def render_theirs(scene: Scene, folder: Path, samples: int) -> Floats:
    transform = mitsuba.ScalarTransform4f
    described: dict[str, Any] = {
        "type": "scene",
        "integrator": {"type": "path"},
        "sensor": {
            "type": "perspective",
            "fov": scene.fov_degrees,
            "to_world": transform().look_at(scene.eye, scene.target, (0, 1, 0)),
            "film": {"type": "hdrfilm", "width": SIDE, "height": SIDE, "rfilter": {"type": "box"}},
        },
    }
    for i, shape in enumerate(scene.shapes):
        described[f"shape{i}"] = mitsuba_shape(shape, folder / f"shape{i}.obj")
    if scene.sunlit:
        # Mitsuba puts the first and last rows on the poles, and the seam a quarter turn away.
        described["sky"] = {
            "type": "envmap",
            "bitmap": mitsuba.Bitmap(sky(np.linspace(0, 1, SKY_ROWS)).astype(np.float32)),
            "to_world": transform().rotate((0, 1, 0), 90),
        }
    return np.array(mitsuba.render(mitsuba.load_dict(described), spp=samples), dtype=float)


def block_means(picture: Floats) -> Floats:
    side = SIDE // BLOCKS
    return np.array(picture.reshape(BLOCKS, side, BLOCKS, side, 3).mean(axis=(1, 3)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--path", default="auto")
    parser.add_argument("--spp", type=int, default=16384)
    options = parser.parse_args()
    mitsuba.set_variant("llvm_ad_rgb", "scalar_rgb")

    print(f"Mitsuba {mitsuba.__version__}, {mitsuba.variant()}")
    print(f"{'Scene':<18}{'Whole picture':>14}{'Worst block':>14}")
    agree = True
    for scene in all_scenes():
        with tempfile.TemporaryDirectory() as folder:
            ours = block_means(render_ours(scene, Path(folder), options))
            theirs = block_means(render_theirs(scene, Path(folder), options.spp))
        worst = float(np.abs(ours / theirs - 1).max())
        print(
            f"{scene.name:<18}{ours.mean() / theirs.mean() - 1:>+14.2%}{worst:>14.2%}", flush=True
        )
        agree &= worst <= TOLERANCE
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
