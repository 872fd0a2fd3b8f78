#!/bin/sh
exec "$(dirname -- "$(readlink -f -- "$0")")/sololog" broker-api-versions "$@"
