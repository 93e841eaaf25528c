"""The parts of Triton and of a tensor that the recorder touches, around one kernel: y[i] = x[i] + step."""

import array
from types import SimpleNamespace
from typing import Any

__version__ = "0.0"

PTX = """.version 8.0
.target sm_90a
.address_size 64
.visible .entry shift(.param .u64 x, .param .u64 y, .param .u32 step, .param .u64 scratch) {
  .reg .b32 %r<3>;
  .reg .b64 %d<3>;
  ld.param.u64 %d0, [x];
  ld.param.u64 %d1, [y];
  ld.param.u32 %r0, [step];
  mov.u32 %r1, %tid.x;
  mul.wide.u32 %d2, %r1, 4;
  add.u64 %d0, %d0, %d2;
  add.u64 %d1, %d1, %d2;
  ld.global.u32 %r2, [%d0];
  add.u32 %r2, %r2, %r0;
  st.global.u32 [%d1], %r2;
  ret;
}
"""


class Tensor:
    dtype = "torch.int32"

    def __init__(self, values: range) -> None:
        self.values = array.array("i", values)
        self.shape = (len(values),)

    def data_ptr(self) -> int:
        return self.values.buffer_info()[0]

    def element_size(self) -> int:
        return 4

    def stride(self) -> tuple[int]:
        return (1,)

    def itself(self, *_: object) -> "Tensor":
        return self

    detach = as_strided = cpu = itself


class CompiledKernel:
    name = "shift"

    def __init__(self, variant: str = "") -> None:
        self.hash = variant
        self.asm = {"ptx": PTX}
        self.src = SimpleNamespace(signature={"x": "*i32", "y": "*i32", "step": "i32", "SIZE": "constexpr"})
        self.metadata = SimpleNamespace(num_warps=1, num_ctas=1, shared=0, global_scratch_size=0)

    @property
    def run(self) -> Any:
        def launch(*args: Any) -> None:
            x, y, step, _ = args[9:]
            for index, value in enumerate(getattr(x, "values", ())):
                y.values[index] = value + step

        return launch

    def __call__(self, *args: object) -> None:
        self.run(1, 1, 1, *[None] * 6, *args, 32)


class Autotuner:
    def _bench(self, *args: object) -> None:
        CompiledKernel("loser")(*args)


compiler = SimpleNamespace(CompiledKernel=CompiledKernel)
runtime = SimpleNamespace(Autotuner=Autotuner)
