#!/usr/bin/env bash
# What the installation tests share. Each gets a scratch folder that other users may read.
source=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"

export GIT_AUTHOR_NAME=test GIT_COMMITTER_NAME=test EMAIL=test@example.org

fail() { echo "$0: $*" >&2 && exit 1; }

# usage: documented HEADING WHEEL    prints the first YAML under that heading of docs/check.md
documented() {
  awk -v heading="## $1" '$0 == heading { found = 1 }
    inside && /^```/ { exit }
    inside
    found && /^```yaml/ { inside = 1 }' "$source/docs/check.md" | sed "s|URL_OF_THE_WHEEL|$2|"
}

# usage: new_shop FOLDER    a repository of examples/shop, with everything staged
new_shop() {
  cp -r "$source/examples/shop" "$1"
  git -C "$1" init --quiet --initial-branch=main
  git -C "$1" add .
}
