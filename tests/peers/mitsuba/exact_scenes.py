"""Scenes that Triptych and Mitsuba 3 can both describe exactly, and writers for both."""

import base64
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Triple = tuple[float, float, float]
BLACK: Triple = (0.0, 0.0, 0.0)
GLASS_IOR = 1.5
SKY_ROWS = 512


@dataclass
class Shape:
    """Flat-shaded triangles: Lambertian, or smooth glass if there is no albedo."""

    triangles: Floats
    albedo: Triple | None
    radiance: Triple = BLACK


@dataclass
class Scene:
    name: str
    shapes: list[Shape]
    eye: Triple
    target: Triple
    fov_degrees: float
    sunlit: bool = False


def quad(corner: Triple, first: Triple, second: Triple) -> Floats:
    a, u, v = np.array([corner, first, second], dtype=float)
    return np.array([[a, a + u, a + u + v], [a, a + u + v, a + v]])


def block(base: Triple, size: Triple, turn_degrees: float) -> Floats:
    axes = np.eye(3)
    faces = []
    for i in range(3):
        u, v = tuple(axes[(i + 1) % 3]), tuple(axes[(i + 2) % 3])
        faces += [quad(BLACK, v, u), quad(tuple(axes[i]), u, v)]
    c, s = np.cos(np.radians(turn_degrees)), np.sin(np.radians(turn_degrees))
    turn = np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]])
    return np.array(((np.concatenate(faces) - (0.5, 0, 0.5)) * size) @ turn + base)


def ball(centre: Triple, radius: float) -> Floats:
    faces = np.array(
        [np.diag([x, y, z])[:: x * y * z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)],
        dtype=float,
    )
    for _ in range(3):
        a, b, c = faces.transpose(1, 0, 2)
        parts = [(a, a + b, a + c), (a + b, b, b + c), (a + c, b + c, c), (a + b, b + c, a + c)]
        faces = np.concatenate([np.stack(part, axis=1) for part in parts])
        faces /= np.linalg.norm(faces, axis=2, keepdims=True)
    return np.array(faces * radius + centre)


def room(lamp_side: float, radiance: float) -> list[Shape]:
    grey = (0.73, 0.71, 0.68)
    x, y, z = (2.0, 0.0, 0.0), (0.0, 2.0, 0.0), (0.0, 0.0, 2.0)
    lamp = quad((-lamp_side / 2, 1.9, -lamp_side / 2), (lamp_side, 0, 0), (0, 0, lamp_side))
    return [
        Shape(quad((-1, 0, -1), z, x), grey),
        Shape(quad((-1, 2, -1), x, z), grey),
        Shape(quad((-1, 0, -1), x, y), grey),
        Shape(quad((-1, 0, -1), y, z), (0.63, 0.2, 0.15)),
        Shape(quad((1, 0, -1), z, y), (0.2, 0.45, 0.25)),
        Shape(lamp, BLACK, (radiance, 0.9 * radiance, 0.7 * radiance)),
    ]


def all_scenes() -> list[Scene]:
    blocks = [
        Shape(block((0.35, 0.001, 0.35), (0.6, 0.6, 0.6), -17), (0.7, 0.7, 0.7)),
        Shape(block((-0.35, 0.001, -0.3), (0.6, 1.2, 0.6), 18), (0.4, 0.5, 0.8)),
    ]
    glass = [
        Shape(ball((0.4, 0.45, 0.2), 0.42), None),
        Shape(block((-0.45, 0.01, -0.1), (0.5, 1.1, 0.3), 30), None),
    ]
    ground = Shape(quad((-20, 0, -20), (0, 0, 40), (40, 0, 0)), (0.5, 0.45, 0.4))
    lamps = [
        Shape(
            quad((i - 3.5, 2.5 + i % 2, -1), (0.6, 0, 0), (0, 0.3, 1.5)), BLACK, (9 - i, 4, 2 + i)
        )
        for i in range(7)
    ]
    indoors = ((0.0, 1.0, 3.0), (0.0, 0.85, 0.0), 40.0)
    outdoors = ((2.0, 2.2, 3.0), (0.0, 0.3, 0.0), 35.0)
    return [
        Scene("diffuse interior", room(0.5, 17) + blocks, *indoors),
        Scene("sun and sky", [ground, *blocks], *outdoors, sunlit=True),
        Scene("smooth glass", room(1.2, 4) + glass, *indoors),
        Scene("area lights", [ground, *blocks, *lamps], *outdoors),
    ]


def sky(v: Floats) -> Floats:
    """An equirectangular map with a small sun, whose rows lie at the given heights."""
    u = (np.arange(2 * SKY_ROWS) + 0.5) / (2 * SKY_ROWS)
    around, down = np.meshgrid(2 * np.pi * (u - 0.5), np.pi * v)
    way = np.stack([np.cos(around) * np.sin(down), np.cos(down), np.sin(around) * np.sin(down)], -1)
    sun = np.array([-0.5, 0.7, 0.4]) / np.sqrt(0.9)
    disc = 3000 * np.exp(-((np.linalg.norm(way - sun, axis=-1, keepdims=True) / 0.02) ** 2))
    return np.array((0.6 + 0.3 * way[..., :1]) * (0.3, 0.4, 0.7) + disc * (1.0, 0.9, 0.7))


def write_gltf(scene: Scene, file: Path) -> None:
    document: dict[str, Any] = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]}
    document |= {key: [] for key in ("buffers", "bufferViews", "accessors", "materials")}
    for i, shape in enumerate(scene.shapes):
        data = shape.triangles.astype("<f4").tobytes()
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        document["buffers"].append({"uri": uri, "byteLength": len(data)})
        document["bufferViews"].append({"buffer": i, "byteLength": len(data)})
        document["accessors"].append(
            {"bufferView": i, "componentType": 5126, "count": len(data) // 12, "type": "VEC3"}
        )
        document["materials"].append(gltf_material(shape))
    parts = [{"attributes": {"POSITION": i}, "material": i} for i in range(len(scene.shapes))]
    file.write_text(
        json.dumps(document | {"nodes": [{"mesh": 0}], "meshes": [{"primitives": parts}]})
    )


def gltf_material(shape: Shape) -> dict[str, Any]:
    if shape.albedo is None:
        return {
            "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0},
            "extensions": {
                "KHR_materials_transmission": {"transmissionFactor": 1},
                "KHR_materials_volume": {"thicknessFactor": 1},
                "KHR_materials_ior": {"ior": GLASS_IOR},
            },
        }
    strength = max(*shape.radiance, 1.0)
    return {
        "pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [*shape.albedo, 1]},
        "emissiveFactor": [channel / strength for channel in shape.radiance],
        "extensions": {
            "KHR_materials_specular": {"specularFactor": 0},
            "KHR_materials_emissive_strength": {"emissiveStrength": strength},
        },
    }


def mitsuba_shape(shape: Shape, file: Path) -> dict[str, Any]:
    """Writes the triangles to `file` as OBJ."""
    lines = [f"v {x} {y} {z}" for x, y, z in shape.triangles.reshape(-1, 3)]
    lines += [f"f {3 * i + 1} {3 * i + 2} {3 * i + 3}" for i in range(len(shape.triangles))]
    file.write_text("\n".join(lines) + "\n")
    described: dict[str, Any] = {"type": "obj", "filename": str(file), "face_normals": True}
    if shape.albedo is None:
        described["bsdf"] = {"type": "dielectric", "int_ior": GLASS_IOR, "ext_ior": 1.0}
    else:
        diffuse = {"type": "diffuse", "reflectance": {"type": "rgb", "value": shape.albedo}}
        described["bsdf"] = {"type": "twosided", "bsdf": diffuse}
    if shape.radiance != BLACK:
        described["emitter"] = {
            "type": "area",
            "radiance": {"type": "rgb", "value": shape.radiance},
        }
    return described
