# Sourced by the other scripts: goes to the project's root, and installs and builds.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# install_packages [FURTHER_LIST...]
install_packages() {
  local package missing=() root=()
  while read -r package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done < <(cat scripts/packages.txt "$@")
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || root=(sudo)
  "${root[@]}" apt-get update -q
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "${missing[@]}"
}

# build FOLDER TARGET [CMAKE_OPTION...]
build() {
  cmake -S . -B "$1" -G Ninja --log-level=WARNING "${@:3}"
  cmake --build "$1" --target "$2" --parallel "$(nproc)"
}

usage() {
  echo "usage: $0 $*" >&2
  exit 2
}
