#!/usr/bin/env python3
"""Answers `compare` in place of a Python with TileLang. Its code copies A to B by way of shared memory."""

import importlib
import json
import sys
from pathlib import Path

PTX = """.version 8.0
.target sm_90a
.address_size 64
.file 1 "FILE"
.visible .entry copy(.param .u64 A, .param .u64 B) {
  .shared .align 4 .b8 staged[256];
  .reg .b32 %r<4>;
  .reg .b64 %d<3>;
  .loc 1 7 1
  ld.param.u64 %d0, [A];
  ld.param.u64 %d1, [B];
  mov.u32 %r0, %tid.x;
  mov.u32 %r1, staged;
  xor.b32 %r2, %r0, 32;
  mul.wide.u32 %d2, %r2, 4;
  add.u64 %d0, %d0, %d2;
  ld.global.u32 %r3, [%d0];
  mad.lo.u32 %r2, %r2, 4, %r1;
  st.shared.u32 [%r2], %r3;
  BARRIER
  .loc 1 8 1
  mad.lo.u32 %r2, %r0, 4, %r1;
  ld.shared.u32 %r3, [%r2];
  add.u32 %r3, %r3, ERROR;
  mul.wide.u32 %d2, %r0, 4;
  add.u64 %d1, %d1, %d2;
  st.global.u32 [%d1], %r3;
  ret;
}
"""


def main() -> None:
    """The kernel's parameter `fault` chooses what is wrong with the code."""
    sys.path.insert(0, str(Path(sys.argv[1]).parent))
    request = json.load(sys.stdin)
    fault = request["values"].get("fault", "").strip("'\"")
    call = importlib.import_module("warpglass_launch").Call(
        "TileLang 0.0", request["kernel"], request["file"]
    )
    call.tensors = request["tensors"]
    call.ptx = PTX.replace("BARRIER", "" if fault == "race" else "bar.sync 0;")
    call.ptx = call.ptx.replace("ERROR", str(int(fault == "value"))).replace("FILE", request["file"])
    call.launches = [
        {"kernel": "copy", "grid": [1], "block": [64], "arguments": [{"tensor": "A"}, {"tensor": "B"}]}
    ]
    if fault == "refusal":
        call.fail(ValueError("no layout"))
    call.write(Path(request["folder"]), has_stages=True)


if __name__ == "__main__":
    main()
