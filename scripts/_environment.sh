# Sourced by the other scripts. `environment [EXTRAS]` makes .venv hold Tagtrace and those extras.

root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv

is_new_enough() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null
}

find_python() {
    for candidate in ${PYTHON:-python3 python3.15 python}; do
        if is_new_enough "$candidate"; then
            python=$candidate
            return
        fi
    done
    cat >&2 <<MESSAGE
Tagtrace needs Python 3.15 or newer, and found $("${PYTHON:-python3}" --version 2>/dev/null || echo none).
Install one, then run this command again:
  macOS:     brew install python@3.15   (or the installer from python.org)
  anywhere:  uv python install 3.15
To name one yourself: PYTHON=/path/to/python3 $0
MESSAGE
    exit 1
}

environment() {
    # The folder is part of the stamp because a virtual environment does not survive a move.
    wanted="$root $(cat "$root/pyproject.toml" "$root/scripts/constraints.txt" | cksum)"
    stamp=$venv/installed${1:+-$1}
    if is_new_enough "$venv/bin/python" && [ "$(cat "$venv/folder" 2>/dev/null)" = "$root" ]; then
        [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && return
    else
        find_python
        if ! "$python" -m venv --clear "$venv" >&2; then
            echo "Python could not make $venv. On Debian or Ubuntu: sudo apt install python3-venv" >&2
            exit 1
        fi
        echo "$root" >"$venv/folder"
    fi
    echo "Installing Tagtrace's libraries into $venv. This takes a minute or two, once." >&2
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint "$root/scripts/constraints.txt" --editable "$root${1:+[$1]}" >&2 </dev/null
    echo "$wanted" | tee "$venv/installed" >"$stamp"
}
