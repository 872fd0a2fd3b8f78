#!/bin/sh
exec "$(dirname -- "$(readlink -f -- "$0")")/sololog" producer-perf-test "$@"
