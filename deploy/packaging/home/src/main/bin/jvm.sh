# shellcheck shell=bash
# How the tally command starts its JVM. It knows a home folder and nothing of a checkout.

# Sets java and java_version, or exits.
find_java() {
  java=${JAVA_HOME:+$JAVA_HOME/bin/}java
  local path release
  if ! path=$(command -v -- "$java"); then
    echo "tally: $java was not found; install JDK 17, 21 or 25, or set JAVA_HOME." >&2
    exit 1
  fi
  # Reading the JDK's release file is much quicker than asking the JVM.
  path=$(readlink -f -- "$path")
  release=${path%/bin/java}/release
  if [[ -f $release ]]; then
    java_version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$release")
  else
    java_version=$("$java" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
  fi
  if ((${java_version:-0} < 17)); then
    echo "tally: $path is older than Java 17; install JDK 17, 21 or 25, or set JAVA_HOME." >&2
    exit 1
  fi
}

# Takes the home folder and the command's arguments. Replaces the shell, so signals reach the JVM.
run_tally() {
  local home=$1 options=() own=()
  shift
  read -r -a own <<<"${JAVA_OPTS:-}"
  if [[ ${1:-} != serve ]]; then
    options+=(-Xms16m)
    # Only the service and a large send run hot enough to gain from the optimising compiler.
    if [[ ${1:-} != send ]]; then options+=(-XX:TieredStopAtLevel=1); fi
    if [[ ${JAVA_OPTS:-} != *+Use*GC* ]]; then options+=(-XX:+UseSerialGC); fi
  fi
  # In an ASCII locale, the default in containers and cron, the JVM garbles all other arguments.
  if [[ $(locale charmap 2>/dev/null) == ANSI_X3.4-1968 ]]; then export LC_ALL=C.UTF-8; fi
  if ((java_version >= 24)); then options+=(--sun-misc-unsafe-memory-access=allow); fi
  exec "$java" "-Dtally.home=$home" ${options[@]+"${options[@]}"} ${own[@]+"${own[@]}"} \
    -jar "$home/lib/cli/tally-cli.jar" "$@"
}
