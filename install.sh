#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'END'
Usage: bash install.sh [--dry-run] [--uninstall] [--target DIR]

Installs the promote-memory plugin as DIR/skills/promote-memory. Running it again upgrades it.
DIR is Claude Code's configuration folder: --target, else $CLAUDE_DIR, else $CLAUDE_CONFIG_DIR,
else ~/.claude. Journals, lessons and settings are never removed.

  --dry-run     say what would be done, and do nothing
  --uninstall   remove the plugin, and bring back the older plugin's files if they were set aside
END
}

fail() {
  printf 'install.sh: %s\nHint: %s\n' "$1" "$2" >&2
  exit "${3:-1}"
}

config=${CLAUDE_DIR:-${CLAUDE_CONFIG_DIR:-$HOME/.claude}}
dry_run=false
action=install
while [ $# -gt 0 ]; do
  case $1 in
    --dry-run) dry_run=true ;;
    --uninstall) action=uninstall ;;
    --target=?*) config=${1#--target=} ;;
    --target)
      [[ ${2:-} == [!-]* ]] || fail "--target needs a folder" "Try --target ~/.claude" 2
      config=$2
      shift
      ;;
    -h | --help) usage && exit 0 ;;
    *) fail "unknown argument: $1" "See bash install.sh --help" 2 ;;
  esac
  shift
done
case $config in "~"/*) config=$HOME/${config#"~"/} ;; /*) ;; *) config=$PWD/$config ;; esac

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
plugin=$config/skills/promote-memory
# Outside skills/, where Claude Code would load a half-made copy as a second plugin.
staging=$config/.promote-memory-staging
parts=(.claude-plugin .codex-plugin agents bin commands docs hooks launcher mod promoter install.sh CHANGELOG.md LICENSE README.md)
older_files=(commands/promote-memory.md agents/memory-promoter.md)
aside=.before-promote-memory

step() {
  local what=$1
  shift
  if $dry_run; then echo "Would: $what"; else "$@" && echo "Done: $what"; fi
}

exists() { [ -e "$1" ] || [ -L "$1" ]; }

check_is_ours() {
  exists "$plugin" || return 0
  [ -f "$plugin/launcher/start.py" ] && [ -f "$plugin/bin/promote-memory" ] ||
    fail "$plugin is not this plugin" "Move it away, then run this again."
  [ -L "$plugin" ] || [ ! -e "$plugin/.git" ] ||
    fail "$plugin is a git clone, and may hold your work" "Update or remove it yourself."
}

copy_plugin() {
  rm -rf "$staging" && mkdir -p "$staging" "$config/skills" || return
  (cd "$source_dir" && cp -R "${parts[@]}" "$staging/") || return
  find "$staging" -name __pycache__ -prune -exec rm -rf {} + &&
    chmod -R u+w "$staging" && chmod +x "$staging/bin/promote-memory" &&
    rm -rf "$plugin" && mv "$staging" "$plugin"
}

install() {
  if [ ! "$source_dir" -ef "$plugin" ]; then
    check_is_ours
    version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' "$source_dir/promoter/__init__.py")
    step "install version $version in $plugin" copy_plugin ||
      fail "could not install in $plugin" "Check that $config is a writable folder."
  fi
  for name in "${older_files[@]}"; do
    local file=$config/$name
    exists "$file" || continue
    if exists "$file$aside"; then
      step "keep an earlier $file$aside under a dated name" mv "$file$aside" "$file$aside.$(date +%s)"
    fi
    step "set the older plugin's $file aside" mv "$file" "$file$aside"
  done
  if grep -qs '"promote-memory@' "$config/plugins/installed_plugins.json"; then
    echo "Warning: it is also installed from a marketplace, and that copy wins. Keep only one."
  fi
  $dry_run && return
  echo "Restart Claude Code, then type /promote-memory. Its first run fetches three Python packages."
  echo "The same tool for your shell: $plugin/bin/promote-memory --help"
}

uninstall() {
  check_is_ours
  if exists "$plugin"; then step "remove $plugin" rm -rf "$plugin"; else echo "Not installed in $config."; fi
  for name in "${older_files[@]}"; do
    local file=$config/$name
    exists "$file$aside" || continue
    if exists "$file"; then
      echo "Left $file$aside as it is, since $file exists again."
    else
      step "bring back $file" mv "$file$aside" "$file"
    fi
  done
  echo "Your journals, lessons and $config/promote-memory stay."
}

$action
