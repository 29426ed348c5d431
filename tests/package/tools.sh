#!/bin/sh
# Installs the tools from a build, and runs them there. The arguments are CMake and the build's folder.
set -e
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
"$1" --install "$2" --prefix "$prefix" --component tools
cd "$prefix"
[ "$(bin/sinter eval 'log(1 + exp(x))' x=1000)" = 1000 ]
printf 'x,y\n1,2\n2,4\n3,6\n' >line.csv
bin/sinter-fit 'y = a * x' line.csv a=1 | grep '^a = 2'
