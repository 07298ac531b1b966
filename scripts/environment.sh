# shellcheck shell=bash
# Sourced by the other scripts, which set $root to the checkout.

target=${CARGO_TARGET_DIR:-${root:?}/target}
export UV_PROJECT_ENVIRONMENT=${UV_PROJECT_ENVIRONMENT:-$root/scripts/train/.venv}

# Installs Node 22 and ktlint from conda-forge, unless both are there, and then Forge and the shim's linters.
sync_hosts() {
    if ! { node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' && ktlint --version; } >/dev/null 2>&1; then
        local conda tools=$target/host-tools
        if [[ ! -x $tools/bin/ktlint ]]; then
            conda=$(command -v micromamba || command -v mamba || command -v conda) || {
                echo "install Node 22 and ktlint, or micromamba to have that done" >&2
                return 1
            }
            "$conda" create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
                nodejs=22 openjdk=21 ktlint=1.8.0
        fi
        export PATH=$tools/bin:$PATH CONDA_PREFIX=$tools JAVA_HOME=$tools/lib/jvm
    fi
    npm ci --silent --no-audit --no-fund --prefix "$root/scripts/hosts"
}

# Installs the locked Python environment, and uv if it is missing, and puts the environment first on PATH.
sync_python() {
    local uv=uv
    if ! uv --version >/dev/null 2>&1; then
        uv=$target/uv/bin/uv
        [[ -x $uv ]] || { python3 -m venv "$target/uv" && "$target/uv/bin/pip" install --quiet uv; }
    fi
    "$uv" sync --quiet --frozen --inexact --project "$root/scripts/train" "$@"
    export PATH=$UV_PROJECT_ENVIRONMENT/bin:$PATH
}
