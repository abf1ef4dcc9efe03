#!/usr/bin/env bash
# Installs the browser and the PostGIS server that the tests drive, unless the machine has them.
set -euo pipefail
python=$1

apt_install() {
    local sudo=""
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

if grep -qx ID=debian /etc/os-release 2>/dev/null; then
    command -v chromium-headless-shell >/dev/null || apt_install chromium-headless-shell
elif ! command -v chromium chromium-browser >/dev/null; then
    "$python" -m playwright install --with-deps --only-shell chromium
fi

if ! "$python" -m tests.on_postgis --find; then
    if command -v apt-get >/dev/null; then
        apt_install postgresql postgresql-postgis
    elif command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix .venv/postgis --channel conda-forge postgresql postgis
    else
        echo "The tests need PostGIS. Install it, or micromamba, and run this again." >&2
        exit 1
    fi
fi
