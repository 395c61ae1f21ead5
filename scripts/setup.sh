# shellcheck shell=bash
# Sourced by the other scripts. Finds the tools or installs them in the user's cache, and puts them on PATH.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hazecast
rust_version=1.96.0
bindgen_version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
mkdir -p "$cache"

say() { echo "hazecast: $*" >&2; }
has() { command -v "$1" >/dev/null; }
die() { say "$*" && exit 1; }

conda_tool() {
  for tool in micromamba mamba conda; do has $tool && echo $tool && return; done
  return 1
}

# from_conda FOLDER PACKAGE...
from_conda() {
  local folder=$cache/$1
  shift
  if [[ $(cat "$folder/.complete" 2>/dev/null) != "$*" ]]; then
    say "installing $* from conda-forge"
    "$(conda_tool)" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
    echo "$*" >"$folder/.complete"
  fi
  PATH=$folder/bin:$PATH
}

# from_cargo FOLDER PROGRAM ARGUMENT...
from_cargo() {
  local folder=$cache/$1 program=$2
  shift 2
  if [[ ! -x $folder/bin/$program ]]; then
    say "building $program, which takes a few minutes, once"
    CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_TARGET_DIR=$folder/target \
      cargo install --quiet --locked --root "$folder" --bin "$program" "$@" >&2
    rm -rf "$folder/target"
  fi
  PATH=$folder/bin:$PATH
}

# The wasm is built with unstable flags, so only the pinned compiler will do. It needs its library's source.
rust_is_ready() {
  [[ $(rustc --version 2>/dev/null) == "rustc $rust_version "* ]] &&
    [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) && -d $(rustc --print sysroot)/lib/rustlib/src ]]
}

need_rust() {
  PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  if rust_is_ready; then
    return
  elif conda_tool >/dev/null; then
    from_conda "rust-$rust_version" rust{,-src,-std-wasm32-unknown-unknown}="$rust_version" trunk binaryen
  else
    has cc || die "Rust needs a C linker. Install build-essential (Linux) or run xcode-select --install (macOS)."
    has rustup || curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain none
    export RUSTUP_TOOLCHAIN=$rust_version
    rustup toolchain install "$rust_version" --no-self-update \
      --target wasm32-unknown-unknown --component rust-src >&2
  fi
}

need_wasm_tools() {
  need_rust
  if [[ $(wasm-bindgen --version 2>/dev/null) != *" $bindgen_version" ]]; then
    from_cargo "wasm-bindgen-$bindgen_version" wasm-bindgen wasm-bindgen-cli --version "$bindgen_version"
  fi
  if ! { has trunk && has wasm-opt; } && conda_tool >/dev/null; then from_conda wasm-tools trunk binaryen; fi
  has trunk || from_cargo trunk trunk trunk --version 0.21.14
  if ! has wasm-opt; then
    [[ -d $cache/binaryen ]] || npm install --silent --global=false --prefix "$cache/binaryen" binaryen@121.0.0 >&2
    PATH=$cache/binaryen/node_modules/.bin:$PATH
  fi
}

need_node() {
  if ! has node || (($(node -p 'parseInt(process.versions.node)') < 20)); then
    if conda_tool >/dev/null; then
      from_conda node nodejs=22
    else
      local name
      name=node-v22.12.0-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m | sed 's/x86_64/x64/;s/aarch64/arm64/')
      [[ -x $cache/$name/bin/node ]] || curl -fsS "https://nodejs.org/dist/v22.12.0/$name.tar.gz" | tar -xz -C "$cache"
      PATH=$cache/$name/bin:$PATH
    fi
  fi
  # npm has installed them already when it builds the package from a git address.
  if [[ ! -x node_modules/.bin/esbuild || package-lock.json -nt node_modules/.package-lock.json ]]; then
    npm ci --include=dev --ignore-scripts --no-audit --no-fund --dry-run=false --global=false >&2
  fi
}

# Node 20 runs no TypeScript, so scripts and tests are first turned into JavaScript in target/js.
to_javascript() {
  node_modules/.bin/esbuild "$@" --bundle --platform=node --format=esm --packages=external --log-level=warning \
    --sourcemap=inline --outbase=. --outdir=target/js
}

need_browsers() {
  local missing=()
  has chromium || has google-chrome || [[ -n ${CHROMIUM:-} || -d "/Applications/Google Chrome.app" ]] || missing+=(chromium)
  has firefox-esr || has firefox || [[ -n ${FIREFOX:-} || -d /Applications/Firefox.app ]] || missing+=(firefox-esr)
  ((${#missing[@]} > 0)) || return 0
  say "installing ${missing[*]} for the browser tests"
  if has apt-get; then
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" apt-get install -y -qq "${missing[@]}" >/dev/null
  elif has brew; then
    missing=("${missing[@]/chromium/google-chrome}")
    brew install --cask "${missing[@]/-esr/}" >&2
  else
    die "Install ${missing[*]}, or name the programs in CHROMIUM and FIREFOX."
  fi
}
