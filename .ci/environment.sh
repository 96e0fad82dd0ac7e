# Sourced from the project's root by the scripts that install: makes VENV and installs into it.

VENV=${VENV:-.venv}

has() { command -v "$1" >/dev/null 2>&1; }

# Installs Debian packages where that needs no password, and otherwise names them.
system_packages() {
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo -n)
    if has apt-get && ${as_root[@]+"${as_root[@]}"} true 2>/dev/null; then
        ${as_root[@]+"${as_root[@]}"} sh -c 'apt-get update -qq &&
            DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"' \
            sh "$@" >&2
    else
        echo "Please install these system packages (Debian's names), and run this again: $*" >&2
        return 1
    fi
}

make_venv() {
    local python
    if has uv; then
        uv venv --quiet --clear --python "${PYTHON:->=3.11}" "$VENV"
        return
    fi
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" -c 'import ensurepip' 2>/dev/null || system_packages python3-venv
            "$python" -m venv --clear "$VENV"
            "$VENV/bin/python" -m pip install -qq 'pip>=25.1'
            return
        fi
    done
    echo "adaptive-fetch needs Python 3.11 or later, or uv, which provides it." >&2
    return 1
}

# install NAME PIP_ARGUMENTS...: does nothing if NAME was installed from this pyproject.toml.
install() {
    local stamp="$VENV/installed-$1"
    shift
    cmp -s pyproject.toml "$stamp" && return
    echo "Installing into $VENV ..." >&2
    [ -x "$VENV/bin/python" ] || make_venv
    if has uv; then
        uv pip install --quiet --python "$VENV/bin/python" "$@"
    else
        "$VENV/bin/python" -m pip install -qq "$@"
    fi
    cp pyproject.toml "$stamp"
}

# Replaces the shell by a command that has only loopback, where a network namespace can be had.
offline() {
    if has ip && unshare --net true 2>/dev/null; then
        exec unshare --net sh -c 'ip link set lo up && exec "$@"' offline "$@"
    fi
    exec "$@"
}
