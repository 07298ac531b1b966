# shellcheck shell=bash
# Sourced by the other scripts, which set $root to the checkout.

target=${CARGO_TARGET_DIR:-${root:?}/target}
export UV_PROJECT_ENVIRONMENT=${UV_PROJECT_ENVIRONMENT:-$root/scripts/train/.venv}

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
