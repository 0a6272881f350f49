#!/usr/bin/env bash
# Gives every hand-written file a new owner: rename-owner.sh NAME, where NAME is a GitHub account.
# "Acme-Labs" becomes acme-labs in addresses and on npm, com.acmelabs in Java, and AcmeLabs in .NET.
set -euo pipefail
# shellcheck source=tools/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$TOOLS/.."

[[ ${1:-} =~ ^[A-Za-z][A-Za-z0-9]*(-[A-Za-z0-9]+)*$ ]] ||
  fail "give the GitHub account as OWNER=name: letters, digits and single hyphens, starting with a letter."
need perl "to rename the owner"

OLD_ACCOUNT=$(perl -ne 'print $1 if m{^module github\.com/([^/]+)/}' terraform/go.mod)
OLD_TITLE=$(perl -ne 'print $1 if /RootNamespace:\s*"(\w+)"/' provider/languages.go)
NEW_ACCOUNT=$(perl -e 'print lc shift' "$1")
NEW_TITLE=$(perl -e 'print map { ucfirst } split /-/, shift' "$1")
if [ -z "$OLD_ACCOUNT" ] || [ -z "$OLD_TITLE" ]; then
  fail "cannot read the present owner from terraform/go.mod and provider/languages.go."
fi
export OLD_ACCOUNT OLD_TITLE NEW_ACCOUNT NEW_TITLE OLD_GROUP="com.${OLD_ACCOUNT//-/}" NEW_GROUP="com.${NEW_ACCOUNT//-/}"

files=()
while IFS= read -r -d '' file; do files+=("$file"); done < <(
  git grep --untracked -I -l -z -w -F -e "$OLD_ACCOUNT" -e "$OLD_TITLE" -e "$OLD_GROUP" -- . ':!sdk' ':!*.sum'
)
# One pass, so that no replacement is replaced again.
perl -pi -e '
  BEGIN { %new = map { $ENV{"OLD_$_"} => $ENV{"NEW_$_"} } qw(GROUP ACCOUNT TITLE) }
  s/\b(\Q$ENV{OLD_GROUP}\E|\Q$ENV{OLD_ACCOUNT}\E|\Q$ENV{OLD_TITLE}\E)\b/$new{$1}/g
' "${files[@]}"

# The new name may sort or align differently.
for file in "${files[@]}"; do
  case $file in
    *.go) gofmt -w "$file" ;;
    */go.mod) go mod edit -fmt "$file" ;;
  esac
done
say "Renamed $OLD_ACCOUNT to $NEW_ACCOUNT in ${#files[@]} files."
