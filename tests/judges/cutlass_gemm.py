#!/usr/bin/env python3
"""Simulates GEMMs of CUTLASS on small integers, and judges them by NumPy. It needs nvcc, and no GPU."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy

SOURCE = Path(__file__).resolve().parent / "kernels" / "cutlass_gemm.cu"
MACROS = ("ARCH", "SCHEDULE", "EPILOGUE", "TILE_M", "CLUSTER_M")
KERNELS = {
    "cooperative": ("Sm90", "KernelTmaWarpSpecializedCooperative", "TmaWarpSpecializedCooperative", 128, 2),
    "ping-pong": ("Sm90", "KernelTmaWarpSpecializedPingpong", "TmaWarpSpecialized", 64, 1),
    "one-block": ("Sm100", "KernelTmaWarpSpecialized1SmSm100", "TmaWarpSpecialized1Sm", 128, 1),
    "two-blocks": ("Sm100", "KernelTmaWarpSpecialized2SmSm100", "TmaWarpSpecialized2Sm", 256, 2),
}


def build(name: str, cutlass: Path, folder: Path) -> None:
    target = f"compute_{str(KERNELS[name][0]).removeprefix('Sm')}a"
    command = ["nvcc", "-std=c++17", "-DNDEBUG", "--expt-relaxed-constexpr", "-lineinfo", "-w", "--keep"]
    command += [f"-gencode=arch={target},code={target}", f"-I{cutlass.resolve() / 'include'}"]
    command += [f"-D{macro}={value}" for macro, value in zip(MACROS, KERNELS[name], strict=True)]
    subprocess.run([*command, SOURCE, "-o", "print_launch"], cwd=folder, check=True)
    (folder / "cutlass_gemm.json").write_bytes(subprocess.check_output([folder / "print_launch"]))


def is_exact(cli: Path, folder: Path) -> bool:
    tensors = json.loads((folder / "cutlass_gemm.json").read_text())["tensors"]
    numbers = numpy.random.default_rng(0)
    a, b = (numbers.integers(-2, 3, tensors[name]["shape"]) for name in "AB")
    for name, values in (("A", a), ("B", b), ("D", a @ b.T)):
        numpy.save(folder / name, values.astype(numpy.float16))
    words = "run cutlass_gemm.ptx --in A=A.npy --in B=B.npy --expect D=D.npy --tolerance 0"
    return subprocess.run([cli.resolve(), *words.split()], cwd=folder, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", type=Path)
    parser.add_argument("cutlass", type=Path, help="a checkout of it")
    parser.add_argument("--kernel", action="append", choices=KERNELS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the PTX and launches")
    options = parser.parse_args()
    wrong = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.kernel or KERNELS:
            folder = Path(options.keep or scratch).resolve() / name
            folder.mkdir(parents=True, exist_ok=True)
            build(name, options.cutlass, folder)
            if not is_exact(options.cli, folder):
                wrong.append(name)
    print(f"wrong or faulted: {', '.join(wrong) or 'none'}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
