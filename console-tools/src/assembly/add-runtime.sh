#!/usr/bin/env bash
# Takes the absolute paths of a JDK 25 and of the plain tarball, and makes a second tarball beside it.
# That one has a Java runtime of its own, and a cache each for the broker and the tools of what they loaded and linked in a rehearsal.
set -euo pipefail
jdk=$1 plain=$2
name=$(basename "$plain" .tar.gz)

die() { echo "$1" >&2 && exit 1; }

link_runtime() {
  # All of Java SE, and what agents and profilers need, since users bring their own formatters and exporters.
  local modules=java.se,jdk.charsets,jdk.httpserver,jdk.jcmd,jdk.jdwp.agent,jdk.jfr,jdk.management,jdk.management.agent
  modules+=,jdk.naming.dns,jdk.net,jdk.security.auth,jdk.security.jgss,jdk.unsupported,jdk.zipfs
  grep -qs '^JAVA_VERSION="25[."]' "$jdk/release" || die "$jdk is no JDK 25. Name one with -Druntime.jdk=FOLDER."
  "$jdk/bin/jlink" --add-modules "$modules" --no-header-files --no-man-pages --output "$home/runtime" ||
    die "The jlink of $jdk failed. Name a JDK that can make runtimes, such as Temurin's, with -Druntime.jdk=FOLDER."
}

# Java records what each process used, as it ends.
rehearse() {
  local ready='is ready on PLAINTEXT://([0-9.:]+)' console='metrics: http://([0-9.:]+)' line address='' http=''
  mkfifo output
  LOG_DIR=logs KAFKA_OPTS='-XX:AOTMode=record -XX:AOTConfiguration=server.record' "$home/bin/sololog" server --override log.dirs=data \
    --override listeners=PLAINTEXT://127.0.0.1:0 --override http.listener=127.0.0.1:0 >output &
  broker=$!
  exec 3<output
  until [[ $address ]]; do
    read -r line <&3 || die "The broker did not start for the rehearsal."
    [[ ! $line =~ $console ]] || http=${BASH_REMATCH[1]}
    [[ ! $line =~ $ready ]] || address=${BASH_REMATCH[1]}
  done
  KAFKA_OPTS='-XX:AOTMode=record -XX:AOTConfiguration=tools.record -Dsololog.rehearsal=true' "$home/bin/sololog" "$address" "$http"
  kill "$broker"
  wait "$broker"
  broker=
}

# Through the launcher, so that a cache is made with the flags that it will be used with.
make_cache() {
  KAFKA_OPTS="-XX:AOTMode=create -XX:AOTConfiguration=$1.record -XX:AOTCache=$1.aot" "$home/bin/sololog" "$1"
  install -m 0644 "$1.aot" "$home/runtime"
}

unset "${!KAFKA_@}" "${!SOLOLOG_@}" CLASSPATH JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS
work=$(mktemp -d "${plain%/*}/runtime.XXXXXX") broker=
trap '[[ ! $broker ]] || kill "$broker"; rm -rf "$work"' EXIT
home=$work/$name
umask 022

# A cache is valid only for jars of the same size and time, so it is made from the very files that are shipped.
cd "$work"
tar -xzf "$plain"
link_runtime
rehearse
make_cache server
make_cache tools
tar -czf "${plain%.tar.gz}-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m).tar.gz" --owner=0 --group=0 "$name"
