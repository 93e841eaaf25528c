#!/usr/bin/env bash
# Makes the pictures of the IDE's pages of the manual again, from the built IDE. It needs no display.
# The picture of TileLang's own code is made only if TILELANG_PYTHON names a Python that has it.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
examples=$root/resources/examples
mkdir -p "$root/docs/images"

# NAME, then the IDE's own arguments. ImageMagick, where it is installed, makes the file a third of the size.
picture() {
    local out=$root/docs/images/$1.png
    "$root/build/bin/warpglass" "${@:2}" --screenshot "$out"
    if command -v convert >/dev/null; then
        convert "$out" -strip +dither -colors 256 "PNG8:$out"
    fi
    echo "$out"
}

line_of() {
    grep --line-number --fixed-strings "$1" "$examples/$2" | tail -1 | cut -d: -f1
}

picture ide "$examples/gemm.py" --on sim --set M=256 --set N=256 --set K=256 --size 1440x900
picture ide-fix "$examples/k_atoms.py" --arch sm_89 --on sim --theme dark --size 1280x720 --buffer a --view layout=banks
picture ide-welcome --language zh_CN --size 1280x720
picture debugger "$examples/race_hunt.py" --kernel hasty --arch sm_89 --on sim --size 1440x900 --action debug.firstFault
picture atlas "$examples/gemm.py" --action atlas --size 1440x900
picture lesson --lesson 04-banks:3 --action lesson.answer --size 1440x800
picture side-by-side "$examples/fp8_attention.py" --no-run --buffer s --action side-by-side --size 1440x900
if [[ -n ${TILELANG_PYTHON:-} ]]; then
    theirs=$(mktemp --directory)
    "$root/build/bin/warpglass-cli" compare "$root/tests/judges/kernels/reported.py" --kernel round_trip \
        --python "$TILELANG_PYTHON" --out "$theirs" >/dev/null 2>&1 || true
    picture ptx "$theirs/main_kernel.ptx" --size 1440x800 --action arrangement.layouts --buffer tile --view layout=bytes
    rm -r "$theirs"
fi

fault() {
    picture "fault-$1" "$examples/$2" --on sim --size 1440x900 "${@:3}"
}

fault k-atoms k_atoms.py --arch sm_89
fault sparse sparse_uint8.py --arch sm_89 --buffer "e@$(line_of 'T.gemm_sp(' sparse_uint8.py)" --element 37
fault slow-path fp8_attention.py --arch sm_90a
fault nibbles nibbles.py --arch sm_89 --without byte-ownership --line "$(line_of 'T.copy(A' nibbles.py)" \
    --buffer staged --view layout=bytes
fault empty-k empty_k.py --arch sm_90a --kernel handshake --action panel-run
