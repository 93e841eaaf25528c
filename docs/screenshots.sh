#!/usr/bin/env bash
# Makes the pictures of docs/ide.md again, from the built IDE. It needs no display.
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

picture ide "$examples/gemm.py" --on sim --set M=256 --set N=256 --set K=256 --size 1440x900
picture ide-fix "$examples/k_atoms.py" --arch sm_89 --on sim --theme dark --size 1280x720 --buffer a --view layout=banks
picture ide-welcome --language zh_CN --size 1280x720
