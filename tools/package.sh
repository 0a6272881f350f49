#!/usr/bin/env bash
# Writes one installable package to dist/: package.sh plugin|python|nodejs|java|dotnet
# The SDKs are built in a temporary folder, so sdk/ holds generated files only.
set -euo pipefail
shopt -s inherit_errexit 2>/dev/null || true
# shellcheck source=tools/lib.sh
source "$(dirname "$0")/lib.sh"

ROOT=$(dirname "$TOOLS")
DIST=$ROOT/dist
VERSION=$(cat "$ROOT/VERSION")
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT

# toolchain PROGRAM ends the script if the program is missing: quietly, since few people have all five, except in CI.
toolchain() {
  command -v "$1" >/dev/null && return
  [ "${CI:-}" != true ] || fail "$1 is not on PATH; it is needed to package an SDK."
  say "Skipping one SDK package: $1 is not on PATH."
  exit 0
}

# cached NAME FILE INSTALLER prints a cache folder that INSTALLER has filled, once for each content of FILE.
cached() {
  local folder
  folder="$CACHE/$1-$(cksum <"$2" | cut -d ' ' -f 1)"
  if [ ! -e "$folder/.complete" ]; then
    say "Installing the $1 into $folder (once, under a minute)."
    mkdir -p "$folder"
    "$3" "$folder" >&2
    touch "$folder/.complete"
  fi
  echo "$folder"
}

install_python_tools() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check --requirement "$TOOLS/python-build/requirements.txt"
}

install_node_tools() {
  cp "$TOOLS"/node/package*.json "$1"
  npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel error
}

# enter_copy FOLDER
enter_copy() {
  cp -R "$ROOT/sdk/$1" "$WORK"
  cd "$WORK/$1"
}

package_plugin() {
  tar -czf "$WORK/archive" -C "$ROOT/bin" pulumi-resource-influxdb -C "$ROOT" LICENSE
  rm -f "$DIST"/pulumi-resource-influxdb-*.tar.gz
  mv "$WORK/archive" "$DIST/pulumi-resource-influxdb-v$VERSION-$(go env GOOS)-$(go env GOARCH).tar.gz"
}

package_python() {
  toolchain python3
  local tools
  tools=$(cached python-build-tools "$TOOLS/python-build/requirements.txt" install_python_tools)
  enter_copy python
  "$tools/bin/python" -m build --no-isolation >../log 2>&1 || fail "$(cat ../log)"
  rm -f "$DIST"/pulumi_influxdb-*
  mv dist/* "$DIST"
}

package_nodejs() {
  toolchain npm
  local tools
  tools=$(cached node-build-tools "$TOOLS/node/package-lock.json" install_node_tools)
  enter_copy nodejs
  ln -s "$tools/node_modules" node_modules
  node_modules/.bin/tsc --skipLibCheck --sourceMap false --declarationMap false
  # The compiled code reads its version from the package.json beside it.
  cp package.json README.md LICENSE bin
  rm -f "$DIST"/*-influxdb-*.tgz
  npm pack ./bin --pack-destination "$DIST" --loglevel error >/dev/null
}

package_java() {
  toolchain mvn
  enter_copy java
  MAVEN_OPTS="-XX:TieredStopAtLevel=1 -Djansi.noreset=true ${MAVEN_OPTS:-}" \
    mvn --batch-mode --quiet -Dmaven.repo.local="$("$TOOLS/locate.sh" maven-repository)" package
  rm -f "$DIST"/influxdb-*.jar
  mv target/influxdb-*.jar "$DIST"
}

package_dotnet() {
  # Not required even in CI: the build needs nuget.org, which the GitHub workflow has and a closed network has not.
  CI=false toolchain dotnet
  enter_copy dotnet
  dotnet build --nologo --verbosity quiet --configuration Release -p:GenerateDocumentationFile=true -p:NoWarn=1591
  rm -f "$DIST"/*.nupkg
  mv bin/Release/*.nupkg "$DIST"
}

declare -F "package_${1:-}" >/dev/null || fail "usage: package.sh plugin|python|nodejs|java|dotnet"
mkdir -p "$DIST"
"package_$1"
