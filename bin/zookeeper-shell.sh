#!/bin/sh
# Takes ZooKeeper's address, as the original does, and opens the metadata shell of the broker on that host.
host=localhost
case ${1:--} in
  -*) ;;
  *)
    host=${1%%[,/]*}
    case $host in *\]) ;; *) host=${host%:*} ;; esac
    shift
    ;;
esac
echo "ZooKeeper is not needed: this is the broker's own metadata shell." >&2
case " $* " in
  *" --bootstrap-server"*) ;;
  *) set -- --bootstrap-server "${host:-localhost}:9092" "$@" ;;
esac
exec "$(dirname -- "$(readlink -f -- "$0")")/sololog" metadata-shell "$@"
