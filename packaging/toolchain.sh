# shellcheck shell=bash
# Functions for ./run and .ci/run, which set $root to the checkout.
: "${root:?}"

# Prints a package manager's path, after fetching micromamba if there is none.
package_manager() {
    local name fetched=$root/.cache/micromamba
    for name in micromamba mamba conda "$fetched"; do
        type -P "$name" && return
    done
    mkdir -p "$root/.cache"
    local url=https://github.com/mamba-org/micromamba-releases/releases/latest/download
    if ! curl -fsL -o "$fetched.part" "$url/micromamba-linux-64" 2>/dev/null; then
        echo "run: install micromamba, mamba or conda and put it on PATH, then run this again" >&2
        return 1
    fi
    chmod +x "$fetched.part" && mv "$fetched.part" "$fetched" && echo "$fetched"
}

# Usage: install_environment FILE.yml PREFIX. Does nothing if it is already up to date.
install_environment() {
    local stamp=$2/installed-from manager verb=create
    [[ -f $stamp && $(<"$stamp") == "$2"$'\n'"$(<"$1")" ]] && return
    manager=$(package_manager) || exit 1
    # An environment holds its own path, so one that was moved has to be made again.
    [[ -f $stamp && $(head -n 1 "$stamp") != "$2" ]] && rm -rf "$2"
    [[ -d $2/conda-meta ]] && verb=update
    echo "run: installing ${1##*/} into $2" >&2
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        "$manager" env "$verb" --quiet --prefix "$2" --file "$1" >&2 </dev/null
    if [[ $2 == *' '* && -d $2/lib/gcc ]]; then
        # The compiler's specs name the environment's lib folder without escaping its spaces.
        sed -i -E '/-rpath \//{:again; s/(-rpath \/[^}]*[^\\}]) /\1\\ /; t again}' \
            "$2"/lib/gcc/*/*/specs
    fi
    { echo "$2" && cat "$1"; } >"$stamp"
}

# In place of conda's activation, whose flags would hold the code to a 2004 processor's
# instructions and cannot take a path with spaces.
activate_toolchain() {
    unset CFLAGS CXXFLAGS CPPFLAGS NVCC_PREPEND_FLAGS
    export CONDA_PREFIX=$root/.env
    export PATH=$CONDA_PREFIX/bin:$PATH CMAKE_PREFIX_PATH=$CONDA_PREFIX
    export CC=x86_64-conda-linux-gnu-cc CXX=x86_64-conda-linux-gnu-c++
    export LDFLAGS="-Wl,-rpath-link,'$CONDA_PREFIX/lib'"
    export CUDAHOSTCXX=$CONDA_PREFIX/bin/$CXX
    export CCACHE_DIR=${CCACHE_DIR:-$root/.cache/ccache}
}
