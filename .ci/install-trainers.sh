#!/usr/bin/env bash
# Makes a Python environment for the trainers' tests in the given folder. It is apart from
# the other one, as verl wants an older transformers. It is quick when everything is there.
set -euo pipefail
cd "$(dirname "$0")"
home="$1"

# PyTorch's wheels for Linux bring gigabytes of CUDA, and conda-forge's build has none.
packages=(python=3.12 pytorch-cpu=2.13.0 'torchvision=0.28.0=cpu*' uv=0.12.21)
if [ "$(cat "$home/packages" 2>/dev/null)" != "${packages[*]}" ]; then
  micromamba create -y -q -p "$home" --override-channels -c conda-forge "${packages[@]}"
  echo "${packages[*]}" >"$home/packages"
fi

# The list is complete. It leaves out what verl and LLaMA-Factory need only to train.
"$home/bin/uv" pip install -q --python "$home/bin/python" --no-deps -r requirements-trainers.txt -e ../python
