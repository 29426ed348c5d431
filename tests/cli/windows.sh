#!/bin/sh
# Runs the tools under Wine, on names that no ANSI code page has. usage: windows.sh FOLDER_OF_TOOLS
set -eux
export LC_ALL=C.UTF-8
tools=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

run() { wine "$@" | tr -d '\r'; }

test "$(run "$tools/sinter.exe" eval 'log(1 + exp(x))' x=1000)" = 1000
test "$(run "$tools/sinter.exe" eval 'σ - s' σ=5 s=3)" = 2
printf 'θ,y\r\n0,1\r\n1,3\r\n2,5.1\r\n' >'données Ω.csv'
run "$tools/sinter-fit.exe" 'a + b * θ' 'données Ω.csv' a=1 b=1 | grep '^b = 2.05 '
