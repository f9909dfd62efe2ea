#!/usr/bin/env bash
# Installs what android/build.sh, android/build-server.sh and the Robolectric tests need on Debian. A second run does nothing.
set -euo pipefail

missing=()
for package in aapt android-framework-res apksigner dexdump maven unzip zip zipalign; do
  [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
command -v javac >/dev/null || missing+=(default-jdk-headless)

if [ ${#missing[@]} -gt 0 ]; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
fi

"$(dirname "$0")/../android/fetch.sh" >/dev/null
"$(dirname "$0")/../android/fetch-frameworks.sh" >/dev/null
