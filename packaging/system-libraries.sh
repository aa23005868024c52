#!/usr/bin/env bash
# Installs the libraries that Qt and its web engine need, on a Debian or Ubuntu that lacks them.
set -euo pipefail

packages=(
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgbm1 libgl1 libnss3 libxcb-cursor0
    libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcomposite1 libxdamage1 libxkbcommon-x11-0
    libxkbfile1 libxrandr2 libxtst6 libxi6 libxrender1 libxcb-dri3-0
)
if dpkg -s "${packages[@]}" >/dev/null 2>&1 && /sbin/ldconfig -p | grep libasound.so.2 >/dev/null; then
    exit 0
fi

apt=(apt-get -qq)
if [ "$(id -u)" != 0 ]; then apt=(sudo "${apt[@]}"); fi
"${apt[@]}" update
# ALSA's package was renamed in Debian 13 and Ubuntu 24.04.
if apt-cache show libasound2t64 >/dev/null 2>&1; then alsa=libasound2t64; else alsa=libasound2; fi
DEBIAN_FRONTEND=noninteractive "${apt[@]}" install -y "${packages[@]}" "$alsa"
