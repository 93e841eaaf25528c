"""Between the caller's tensors and the compiler's .npy files, which hold one value in each element.

A torch tensor is laid out as a compiled kernel takes it, so the same one serves `run` and `compile`.
"""

from __future__ import annotations

import math
import re
import sys
from typing import Any

import numpy

from ._diagnostics import refusal

Array = numpy.ndarray[Any, Any]


def is_torch(value: object) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def is_tensor(value: object) -> bool:
    return isinstance(value, numpy.ndarray) or is_torch(value)


def _codes(dtype: str) -> Array | None:
    """The value of each pattern of bits, for a dtype that torch holds as bytes."""
    if integer := re.fullmatch(r"(u?)int([124])", dtype):
        codes = numpy.arange(1 << int(integer[2]), dtype="int8")
        return codes if integer[1] else numpy.where(codes < len(codes) // 2, codes, codes - len(codes))
    if real := re.fullmatch(r"float[46]_e(\d)m(\d)fn", dtype):
        exponent_bits, fraction_bits = int(real[1]), int(real[2])
        exponent, fraction = numpy.divmod(
            numpy.arange(1 << (exponent_bits + fraction_bits)), 1 << fraction_bits
        )
        bias = (1 << (exponent_bits - 1)) - 1
        sizes = (fraction / (1 << fraction_bits) + (exponent > 0)) * 2.0 ** (
            numpy.maximum(exponent, 1) - bias
        )
        return numpy.concatenate([sizes, -sizes]).astype("float32")
    if dtype == "float8_e8m0fnu":
        return numpy.append(2.0 ** numpy.arange(-127, 128), math.nan).astype("float32")
    return None


def _shifts(codes: Array) -> Array:
    bits = len(codes).bit_length() - 1
    return numpy.arange(0, 9 - bits, bits, dtype="uint8")


def _unpacked(data: Array, codes: Array, declared: dict[str, Any]) -> Array:
    shifts = _shifts(codes)
    values: Array = codes[(data[..., None] >> shifts) & (len(codes) - 1)]
    shape = declared["shape"]
    is_static = all(isinstance(extent, int) for extent in shape)
    # Rows that end within a byte come as flat bytes.
    if is_static and data.shape == (-(-math.prod(shape) // len(shifts)),):
        return values.reshape(-1)[: math.prod(shape)].reshape(shape)
    if len(shifts) == 1:
        return values[..., 0]
    if not data.ndim or (shape and isinstance(shape[-1], int) and data.shape[-1] * len(shifts) != shape[-1]):
        raise refusal(
            "usage",
            f"`{declared['name']}` is {declared['dtype']}{shape}, so a torch tensor holds {len(shifts)} "
            f"values in each byte, but this has the shape {data.shape}. "
            "For one value in each, pass a NumPy array.",
        )
    return values.reshape(*data.shape[:-1], data.shape[-1] * len(shifts))


def _packed(values: Array, codes: Array) -> Array:
    if codes.dtype.kind == "f":
        # By their bits, which tell -0 from 0.
        keys = codes.view("uint32")
        order = numpy.argsort(keys)
        wanted = numpy.where(numpy.isnan(values), codes[-1], values).astype("float32").view("uint32")
        patterns = order[numpy.searchsorted(keys[order], wanted)].astype("uint8")
    else:
        patterns = values.astype("uint8") & (len(codes) - 1)
    shifts = _shifts(codes)
    if len(shifts) > 1 and (not patterns.ndim or patterns.shape[-1] % len(shifts)):
        patterns = numpy.pad(patterns.reshape(-1), (0, -patterns.size % len(shifts)))
    if len(shifts) > 1:
        groups = patterns.reshape(*patterns.shape[:-1], patterns.shape[-1] // len(shifts), len(shifts))
        patterns = (groups << shifts).sum(-1, dtype="uint8")
    return numpy.asarray(patterns)


def to_array(tensor: Any, declared: dict[str, Any] | None) -> Array:
    if not is_torch(tensor):
        if tensor.dtype.type.__module__ == "ml_dtypes":
            return numpy.asarray(tensor.astype("float32" if "float" in tensor.dtype.name else "int8"))
        return numpy.asarray(tensor)
    torch = sys.modules["torch"]
    tensor = tensor.detach().cpu()
    codes = _codes(declared["dtype"]) if declared else None
    is_bytes = tensor.dtype in (torch.uint8, torch.int8) or str(tensor.dtype).endswith("_x2")
    if declared and codes is not None and is_bytes:
        return _unpacked(tensor.view(torch.uint8).numpy(), codes, declared)
    if tensor.is_floating_point() and tensor.dtype not in (torch.float16, torch.float64):
        tensor = tensor.float()
    return numpy.asarray(tensor.numpy())


def from_array(values: Array, dtype: str, inputs: list[Any]) -> Any:
    """A tensor of the same library as the inputs, and on their device."""
    if like := [one for one in inputs if is_torch(one)]:
        torch = sys.modules["torch"]
        if (codes := _codes(dtype)) is not None:
            held_as = getattr(torch, dtype + "_x2", None) or getattr(torch, dtype, None)
            tensor = torch.from_numpy(_packed(values, codes))
            tensor = tensor.view(held_as) if held_as and held_as.is_floating_point else tensor
        else:
            tensor = torch.from_numpy(values).to(getattr(torch, dtype, torch.float32))
        return tensor.to(like[0].device)
    if any(one.dtype.type.__module__ == "ml_dtypes" for one in inputs):
        return values.astype(getattr(sys.modules["ml_dtypes"], dtype, values.dtype))
    return values
