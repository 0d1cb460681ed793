#!/usr/bin/env python3
"""Shows how the time and memory of `import` grow with a model ten times as large.

Usage: bench/import-growth.py RAYLENS_CLI
"""
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path


def grid_points(side: int) -> Iterator[tuple[float, float, float]]:
    for z in range(side + 1):
        for x in range(side + 1):
            yield x, math.sin(x / 7) * math.cos(z / 5), z


def grid_triangles(side: int) -> Iterator[tuple[int, int, int]]:
    for cell in range(side * side):
        at = cell + cell // side
        yield at, at + side + 1, at + 1
        yield at + 1, at + side + 1, at + side + 2


def write_gltf(path: Path, side: int, instances: int) -> None:
    with path.with_suffix(".bin").open("wb") as file:
        file.writelines(struct.pack("<3f", *point) for point in grid_points(side))
        split = file.tell()
        file.writelines(struct.pack("<3I", *corners) for corners in grid_triangles(side))
        size = file.tell()
    head = json.dumps({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": path.with_suffix(".bin").name, "byteLength": size}],
        "bufferViews": [{"buffer": 0, "byteLength": size}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": split // 12},
            {"bufferView": 0, "componentType": 5125, "type": "SCALAR",
             "count": (size - split) // 4, "byteOffset": split}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]})
    row = math.isqrt(instances)
    with path.open("w") as text:
        text.write(head[:-1] + ', "nodes": [')
        for i in range(instances):
            node = {"mesh": 0, "name": f"Tile {i}", "translation": [i % row, 0, i // row]}
            text.write("," * (i > 0) + json.dumps(node))
        text.write("]}")


def write_obj(path: Path, side: int) -> None:
    with path.open("w") as file:
        file.writelines(f"v {x} {y:.4f} {z}\n" for x, y, z in grid_points(side))
        file.writelines(f"f {a + 1} {b + 1} {c + 1}\n" for a, b, c in grid_triangles(side))


def write_ply(path: Path, side: int) -> None:
    with path.open("w") as file:
        file.write(f"ply\nformat ascii 1.0\nelement vertex {(side + 1) ** 2}\n")
        file.writelines(f"property float {axis}\n" for axis in "xyz")
        file.write(f"element face {2 * side * side}\n")
        file.write("property list uchar int vertex_indices\nend_header\n")
        file.writelines(f"{x} {y:.4f} {z}\n" for x, y, z in grid_points(side))
        file.writelines(f"3 {a} {b} {c}\n" for a, b, c in grid_triangles(side))


def side_for(triangles: int) -> int:
    return round(math.sqrt(triangles / 2))


CASES: list[tuple[str, str, Callable[[Path, int], None]]] = [
    ("gltf", "triangles", lambda path, count: write_gltf(path, side_for(count), 1)),
    ("obj", "triangles", lambda path, count: write_obj(path, side_for(count))),
    ("ply", "triangles", lambda path, count: write_ply(path, side_for(count))),
    ("gltf", "instances", lambda path, count: write_gltf(path, 1, count)),
]


def measure(program: str, model: Path) -> tuple[float, float]:
    """Processor seconds of both programs, and the peak MiB of the larger."""
    # Few rays, since their fixed cost would hide the growth.
    output = model.with_suffix(".rlcap")
    child = subprocess.Popen([program, "import", model, "-o", output, "--size", "64x36"])
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"importing {model.name} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for extension, what, write in CASES:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder) / f"model.{extension}"
            figures = []
            for count in 100_000, 1_000_000:
                write(model, count)
                figures.append(measure(sys.argv[1], model))
        (time, memory), (more_time, more_memory) = figures
        print(f"{extension:4} 100,000 to 1,000,000 {what}: "
              f"{time:.2f} to {more_time:.2f} s ({more_time / time:.1f}x), "
              f"{memory:.0f} to {more_memory:.0f} MiB ({more_memory / memory:.1f}x)")


if __name__ == "__main__":
    main()
