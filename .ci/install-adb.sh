#!/usr/bin/env bash
# Unpacks the current adb of bookworm-backports into the given folder, whose bin/adb
# runs it. Nothing is installed, so Debian's own adb stays the one on PATH.
set -euo pipefail
home="$1"
"$home/bin/adb" version 2>/dev/null | grep -q '^Version 3' && exit

work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/archives/partial" "$home/bin"
# Backports come from the same mirror as the system's packages.
mirror="$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sort -u | head -1)"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm-backports main" >"$work/sources.list"
apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$work/lists"
  -o Dir::Cache="$work" -o APT::Sandbox::User=root)
"${apt[@]}" update
(cd "$work" && "${apt[@]}" download -t bookworm-backports adb android-lib{base,boringssl,cutils,log,ziparchive})
for deb in "$work"/*.deb; do dpkg -x "$deb" "$home"; done

libraries=("$home"/usr/lib/*/android)
cat >"$home/bin/adb" <<SCRIPT
#!/bin/sh
LD_LIBRARY_PATH="${libraries[0]}" exec "$home/usr/lib/android-sdk/platform-tools/adb" "\$@"
SCRIPT
chmod +x "$home/bin/adb"
"$home/bin/adb" version
