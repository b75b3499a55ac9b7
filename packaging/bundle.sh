#!/usr/bin/env bash
# Usage: bundle.sh ENVIRONMENT BUILD DESTINATION
# Packs the program with the libraries that it takes from the environment, and their licences.
set -euo pipefail
environment=$(readlink -f "$1") build=$2
name=triptych-$("$build/triptych" --version | cut -d' ' -f2)-linux-x86_64
archive=$3/$name.tar.xz
stage=$build/$name
notices=$stage/share/doc/triptych

# Nothing links this, but the SDL2 that Dear ImGui links aborts unless it can open it.
opened_at_run_time=("$environment/lib/libSDL3.so.0")
compiled_in=(cccl cli11 cuda-cudart-static_linux-64 fast_float font-ttf-ibm-plex-sans glm
    nlohmann_json)

# Prints the libraries of the environment that the given files load.
needed_libraries() {
    local library
    LD_LIBRARY_PATH='' ldd "$@" | sed -nE 's/^.* => (.*) \(0x[0-9a-f]+\)$/\1/p' |
        while read -r library; do
            if [[ $(readlink -f "$library") == "$environment"/* ]]; then echo "${library##*/}"; fi
        done | sort -u
}

# Usage: field RECORD KEY, for a package's record in conda-meta.
field() {
    sed -nE "s/^ *\"$2\": \"(.*)\",?\$/\\1/p" "$1" | head -n 1
}

add_notice() {
    local package texts
    package=$(field "$1" name)
    printf '%-30s %-12s %s\n' "$package" "$(field "$1" version)" "$(field "$1" license)" \
        >>"$notices/THIRD-PARTY.txt"
    for texts in "$(field "$1" extracted_package_dir)/info/licenses" \
        "$environment/$(grep -om 1 'share/licenses/[^/"]*' "$1" || echo none)"; do
        [[ -d $texts ]] && cp -rL "$texts" "$notices/licenses/$package" && return
    done
    echo "bundle.sh: $package comes without the text of its licence" >&2
}

rm -rf "$stage"
"$environment/bin/cmake" --install "$build" --prefix "$stage" --component program --strip >/dev/null
mapfile -t libraries < <(needed_libraries "$build/triptych" "$build"/*.so "${opened_at_run_time[@]}")
libraries+=("${opened_at_run_time[@]##*/}")
records=()
for library in "${libraries[@]}"; do
    cp -L "$environment/lib/$library" "$stage/lib/"
    records+=("$(grep -lF "\"lib/$library\"" "$environment"/conda-meta/*.json)")
done
for package in "${compiled_in[@]}"; do
    records+=("$environment/conda-meta/$package"-[0-9]*.json)
done

# shellcheck disable=SC2016 # The loader expands $ORIGIN.
"$environment/bin/patchelf" --force-rpath --set-rpath '$ORIGIN/../lib' \
    "$stage/bin/triptych" "$stage"/lib/libtriptych*.so

mkdir -p "$notices/licenses"
echo "This package holds the following, as built by conda-forge. Their terms are in licenses/." \
    >"$notices/THIRD-PARTY.txt"
printf '%s\n' "${records[@]}" | sort -u | while read -r record; do add_notice "$record"; done

tar -C "$build" --owner=0 --group=0 -cf - "$name" | xz -T0 >"$archive.part"
mv "$archive.part" "$archive"
echo "$archive"
