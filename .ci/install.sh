#!/usr/bin/env bash
# Installs what the interop tests and the linters need. Tools that Debian lacks go
# under the given folder. It is quick when everything is there.
set -euo pipefail
cd "$(dirname "$0")"
tools="$1"
mkdir -p "$tools/bin"

packages=(adb libprotobuf32 mksh toybox chromium chromium-headless-shell fonts-liberation fonts-dejavu-core prometheus docker-compose iproute2)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null
fi

lint=2.12.2
if ! "$tools/bin/golangci-lint" version --short 2>/dev/null | grep -qx "$lint"; then
  if command -v micromamba >/dev/null; then
    micromamba create -y -q -p "$tools/lint" -c conda-forge "golangci-lint=$lint"
    ln -sf "$tools/lint/bin/golangci-lint" "$tools/bin/"
  else
    GOBIN="$tools/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$lint"
  fi
fi

if [ ! -x "$tools/bin/actionlint" ]; then
  if command -v micromamba >/dev/null; then
    micromamba create -y -q -p "$tools/actionlint" -c conda-forge actionlint=1.7.12
    ln -sf "$tools/actionlint/bin/actionlint" "$tools/bin/"
  else
    GOBIN="$tools/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
  fi
fi

bash install-adb.sh "$tools/adb-current"

[ -x "$tools/venv/bin/python" ] || python3 -m venv "$tools/venv"
# The trainers bring in some 180 packages, on which pip alone would spend minutes.
"$tools/venv/bin/python" -m pip install -q --disable-pip-version-check uv==0.14.0
"$tools/venv/bin/uv" pip install -q --python "$tools/venv/bin/python" -r requirements.txt -e ../python
[ -x "$tools/openenv/bin/python" ] || python3 -m venv --without-pip "$tools/openenv"
"$tools/venv/bin/uv" pip install -q --python "$tools/openenv/bin/python" -r requirements-openenv.txt -e '../python[openenv]'

# Grafana publishes its schema as TypeScript types, in step with its own releases.
grafana="$(sed -n 's|.*image: grafana/grafana:||p' ../deploy/compose.yml)"
command -v npm >/dev/null || { apt-get update -qq && apt-get install -y -qq --no-install-recommends npm >/dev/null; }
npm install --silent --prefix "$tools" --prefer-offline --ignore-scripts --no-audit --no-fund --save-exact "@grafana/schema@$grafana" typescript@5.7.3

bash install-android.sh
