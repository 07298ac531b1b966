# shellcheck shell=bash
# Sourced by the other scripts, which set $root to the checkout.

target=${CARGO_TARGET_DIR:-${root:?}/target}
export UV_PROJECT_ENVIRONMENT=${UV_PROJECT_ENVIRONMENT:-$root/scripts/train/.venv}

# Installs Node 22 and ktlint from conda-forge, unless both are there. Then installs Forge,
# Playwright and the linters from npm.
sync_hosts() {
    local has_node_22='process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)'
    if ! { node -e "$has_node_22" && ktlint --version; } >/dev/null 2>&1; then
        local conda tools=$target/host-tools
        if [[ ! -x $tools/bin/ktlint ]]; then
            conda=$(command -v micromamba || command -v mamba || command -v conda) || {
                echo "install Node 22 and ktlint, or micromamba to have that done" >&2
                return 1
            }
            "$conda" create --yes --quiet --prefix "$tools" \
                --override-channels --channel conda-forge nodejs=22 openjdk=21 ktlint=1.8.0
        fi
        export PATH=$tools/bin:$PATH CONDA_PREFIX=$tools JAVA_HOME=$tools/lib/jvm
    fi
    npm ci --silent --no-audit --no-fund --prefix "$root/tests"
}

# Installs Debian's Chromium and Firefox, unless they are there. CHROMIUM and FIREFOX name ones that
# are not on PATH.
sync_browsers() {
    local missing=() as_root=()
    [[ -n ${CHROMIUM:-} ]] || command -v chromium chromium-browser google-chrome >/dev/null ||
        missing+=(chromium)
    [[ -n ${FIREFOX:-} ]] || command -v firefox-esr firefox >/dev/null || missing+=(firefox-esr)
    ((${#missing[@]} > 0)) || return 0
    [[ $EUID -eq 0 ]] || as_root=(sudo)
    {
        "${as_root[@]}" apt-get update -qq &&
            "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes \
                --no-install-recommends "${missing[@]}" fonts-dejavu-core
    } >/dev/null || {
        echo "install ${missing[*]}, or name the browsers with CHROMIUM and FIREFOX" >&2
        return 1
    }
}

# Sets $uv, and installs that program if it is missing.
find_uv() {
    uv=uv
    if ! uv --version >/dev/null 2>&1; then
        uv=$target/uv/bin/uv
        [[ -x $uv ]] || { python3 -m venv "$target/uv" && "$target/uv/bin/pip" install --quiet uv; }
    fi
}

# Installs the locked Python environment, and puts it first on PATH.
sync_python() {
    find_uv
    "$uv" sync --quiet --frozen --inexact --project "$root/scripts/train" "$@"
    export PATH=$UV_PROJECT_ENVIRONMENT/bin:$PATH
}

# Builds deckpilot, unless DECKPILOT_BINARY names one.
build_binary() {
    if [[ -z ${DECKPILOT_BINARY:-} ]]; then
        cargo build --release --locked --manifest-path "$root/Cargo.toml"
        export DECKPILOT_BINARY=$target/release/deckpilot
    fi
}
