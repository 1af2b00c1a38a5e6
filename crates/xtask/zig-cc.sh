#!/usr/bin/env bash
# A C compiler for aarch64-apple-darwin on Linux. zig brings the Darwin headers, and spells the target its own way.
kept=()
while (($#)); do
  case $1 in
    -arch) shift ;;
    --target=* | -mmacosx-version-min=*) ;;
    *) kept+=("$1") ;;
  esac
  shift
done
exec "$OFFHAND_ZIG" cc -target aarch64-macos "${kept[@]}"
