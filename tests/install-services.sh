#!/usr/bin/env bash
# Installs the browser, and the PostGIS, Redis and S3 servers that the tests drive, unless the machine has them.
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

conda_install() {
    if ! command -v micromamba >/dev/null; then
        echo "The tests need $*, from conda-forge. Install that, or micromamba, and run this again." >&2
        exit 1
    fi
    local verb=create
    [ ! -d .venv/services/conda-meta ] || verb=install
    micromamba $verb --yes --quiet --prefix "$PWD/.venv/services" --channel conda-forge "$@"
}

lacks() { ! "$python" -m tests.services --has "$1"; }

if command -v apt-get >/dev/null; then
    if lacks postgis; then apt_install postgresql postgresql-postgis; fi
    if lacks redis; then apt_install redis-server; fi
else
    if lacks postgis; then conda_install postgresql postgis; fi
    if lacks redis; then conda_install redis-server; fi
fi
if lacks s3; then conda_install minio-server; fi
