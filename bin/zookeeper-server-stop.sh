#!/bin/sh
[ "${1:-}" != --version ] || exec "$(dirname -- "$(readlink -f -- "$0")")/sololog" --version
echo "Sololog needs no ZooKeeper, so there is nothing to stop."
