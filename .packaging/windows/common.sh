# Sourced by the scripts here: their folders and their tools.
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
root=$(realpath "$here/../..")
work=$(realpath -m "${SOMWIZARD_BUILD:-$root/dist/windows}")
stage=$work/stage
installer=$work/SOM-Wizard-Setup.exe
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/pyproject.toml")
python_version=3.11 # the oldest that the project allows, as in CI, so that both get the same libraries
tools=$work/tools-$python_version
export LANG=C.UTF-8 PATH="$tools/bin:$PATH"

say() { echo "== $*"; }

# needs TOOL...
needs() {
    for tool; do
        command -v "$tool" >/dev/null || { echo "$tool is missing: see docs/development/windows.md." >&2; exit 2; }
    done
}

# from_conda_forge FOLDER PLATFORM PACKAGE...
from_conda_forge() {
    micromamba create -q -y -r "$work/mamba" --override-channels -c conda-forge -p "$1" --platform "$2" "${@:3}"
}

# windows_wheels FOLDER REQUIREMENT...
windows_wheels() {
    uv pip install -q --python "$tools/bin/python" --python-platform x86_64-pc-windows-msvc \
        --only-binary :all: --target "$1" "${@:2}"
}
