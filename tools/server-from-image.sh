#!/usr/bin/env bash
# Takes the server out of an official InfluxDB image, so that the tests can start it as they start any other:
# server-from-image.sh IMAGE PROGRAM FOLDER writes FOLDER/PROGRAM. It needs Docker on Linux.
set -euo pipefail
# shellcheck source=tools/lib.sh
source "$(dirname "$0")/lib.sh"

[ $# -eq 3 ] || fail "usage: server-from-image.sh IMAGE PROGRAM FOLDER"
image=$1 program=$2 folder=$3
need docker "to read $image"

# shellcheck disable=SC2016 # The container's shell expands these.
path=$(docker run --rm --entrypoint sh "$image" -c 'readlink -f "$(command -v "$1")"' sh "$program")
container=$(docker create "$image")
trap 'docker rm --volumes "$container" >/dev/null' EXIT
mkdir -p "$folder"
docker cp "$container:$path" "$folder/$program"
if [ "$program" = influxdb3 ]; then
  # It is linked against the Python that the image keeps in this folder, and looks for that beside itself.
  docker cp "$container:/usr/lib/influxdb3/python" "$folder/python"
fi
