# Sourced by the other scripts. It leaves the shell in the checkout's root, with .venv ready and on PATH.
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { echo "firestep: $*" >&2; }

# Unless told otherwise, pyenv and its like build Python without optimisations, and Linux distributions with them.
system_python_is_faster() {
  [ "$(uname)" = Linux ] &&
    ! python3 -m sysconfig 2>/dev/null | grep -e --enable-optimizations >/dev/null &&
    /usr/bin/python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

find_python() {
  local name
  if system_python_is_faster; then
    echo /usr/bin/python3
    return
  fi
  for name in python3 python python3.14 python3.13 python3.12 python3.11; do
    if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  say "Python 3.11 or later is needed: https://www.python.org/downloads/"
  return 1
}

# Installs a system package where that needs no password: Debian's names, then Homebrew's arguments.
install_system() {
  local sudo=""
  if command -v apt-get >/dev/null; then
    [ "$(id -u)" = 0 ] || sudo="sudo -n"
    $sudo true 2>/dev/null || return 1
    say "installing $1"
    $sudo apt-get update -qq >&2 || true
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1 >/dev/null
  elif command -v brew >/dev/null; then
    say "installing $2"
    brew install $2 >&2
  else
    return 1
  fi
}

# With "dev", the test tools too. Nothing is installed again until the pinned versions change.
prepare_python() {
  local group=() stamp=".venv/firestep-${1:-app}" wanted python
  [ "${1:-}" = dev ] && group=(--group dev)
  wanted="$PWD $(cat pyproject.toml constraints.txt | cksum)"
  if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
    say "setting up .venv"
    if command -v uv >/dev/null; then
      [ -x .venv/bin/python ] || uv venv --quiet --python '>=3.11' .venv
      uv pip install --quiet --python .venv/bin/python -c constraints.txt -e . ${group[@]+"${group[@]}"}
    else
      if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
        python=$(find_python)
        # Debian ships venv apart from Python.
        "$python" -m venv --clear .venv >/dev/null 2>&1 ||
          { install_system python3-venv python && "$python" -m venv --clear .venv; } ||
          { say "cannot make a virtual environment; on Debian or Ubuntu: sudo apt install python3-venv"; return 1; }
      fi
      # Dependency groups came with pip 25.1.
      [ "${1:-}" != dev ] || .venv/bin/python -m pip install --quiet --disable-pip-version-check 'pip>=25.1'
      .venv/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e . ${group[@]+"${group[@]}"}
    fi
    echo "$wanted" >"$stamp"
  fi
  export PATH="$PWD/.venv/bin:$PATH"
  if command -v brew >/dev/null; then
    export DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib${DYLD_FALLBACK_LIBRARY_PATH:+:$DYLD_FALLBACK_LIBRARY_PATH}"
  fi
}

# Container images often turn the bytecode cache off, and then each of the many processes that the tests start
# compiles all that it imports. This keeps the cache on there, and out of the source folders.
cache_bytecode() {
  [ -n "${PYTHONDONTWRITEBYTECODE:-}" ] || return 0
  unset PYTHONDONTWRITEBYTECODE
  export PYTHONPYCACHEPREFIX="$PWD/.venv/bytecode"
}

prepare_pango() {
  python -c 'import weasyprint' >/dev/null 2>&1 && return
  install_system "libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0" pango && return
  say "$(python -c 'from rosters.printing.renderer import INSTALL_PANGO; print(INSTALL_PANGO)')"
  say "until then, Print gives the same sheet as a page for the browser to print"
}

prepare_chromium() {
  python -c 'import sys; from tests.chromium import find_chromium; sys.exit(not find_chromium())' && return
  install_system chromium-headless-shell "--cask google-chrome" && return
  install_system chromium "--cask google-chrome" && return
  say "browser tests need Chromium or Chrome: install one, or name it in FIRESTEP_CHROMIUM"
}
