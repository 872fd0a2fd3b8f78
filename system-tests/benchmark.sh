#!/usr/bin/env bash
# Measures Sololog beside Apache Kafka. --help lists the options, and docs/performance.md gives the method.
set -euo pipefail
home=$(readlink -f -- "$0")
home=${home%/*/*}
target=$home/system-tests/target

if [[ ! -e $target/benchmark.classpath || $(find "$home/pom.xml" "$home"/*/{pom.xml,src} \
  -name test -prune -o -newer "$target/benchmark.classpath" -print -quit) ]]; then
  echo "Building." >&2
  (cd "$home" && MAVEN_OPTS="-Djansi.noreset=true ${MAVEN_OPTS:-}" mvn -B -q -Dquick -DskipTests -Pbenchmark package >&2)
fi

# A large young generation and no collector threads, so that the load generator seldom pauses and takes no core.
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xms1g -Xmx1g -Xmn640m -XX:+UseSerialGC -XX:+AlwaysPreTouch \
  -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 "-Dsololog.checkout=$home" \
  -cp "$target/classes:$(<"$target/benchmark.classpath")" dev.sololog.system.bench.Benchmark "$@"
