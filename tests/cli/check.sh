#!/bin/sh
# Runs the tool, whose path is the first argument, and checks what it prints and its exit status. The
# second argument is 1 if the tool was built with MPFR.
tool=$1
failures=0
errors=$(mktemp)
trap 'rm -f "$errors"' EXIT

fail() {
  printf 'sinter %s\n  status %s\n  output: %s\n  errors: %s\n' "$*" "$status" "$output" "$(cat "$errors")"
  failures=$((failures + 1))
}

run() {
  output=$(printf "$input" | "$tool" "$@" 2>"$errors")
  status=$?
}

# The first argument is a pattern for all of standard output.
prints() {
  pattern=$1
  shift
  run "$@"
  case $status:$output in
    0:$pattern) [ ! -s "$errors" ] || fail "$@" ;;
    *) fail "$@" ;;
  esac
}

# The first argument is a part of standard error.
refuses() {
  part=$1
  shift
  run "$@"
  [ "$status:$output" = 2: ] && grep -qF -e "$part" "$errors" || fail "$@"
}

input=
prints '*usage: sinter eval*' --help
prints '*usage: sinter eval*' eval --help
prints 0.30000000000000004 eval '0.1 + x' x=0.2
prints 1e-20 eval 'log(1 + x)' x=1e-20
prints 0 eval --math strict 'log(1 + x)' x=1e-20
prints 0 eval 'log(1 + x)' x=1e-20 --math=strict
prints -9 eval -x^2 x=-3
prints 3 eval -- --x x=3
prints -2 eval -h h=2
prints 1 eval 'sin(x)' x=pi/2
prints 6 eval 'y = a * x' x=2 a=3 unused=4
prints 1 eval 'x > 0' x=inf
prints -4 eval 'int32(x) // 2' x=-7.5
prints nan eval '0 * x' x=inf
prints -inf eval '1 / x' x=-0
prints -0 eval -x x=0
prints 12 eval --diff x --diff=x x^3 x=2
prints 4 eval --diff x --diff y 'x^2 * y' x=2 y=5
prints 0 eval --diff y x x=1 y=2
prints 0 eval --diff x 'x > 0' x=1

prints 'softplus(x)
# rules: *softplus*
ops: 1' explain 'log(1 + exp(x))'
prints 'log(1 + exp(x))
# rules: none
ops: 3' explain --math strict 'log(1 + exp(x))'
prints 'muladd(a, x, b)*ops: 2' explain 'a * x + b'
prints '*ops: 2' explain 'exp(x) / exp(x)'
prints '*ops: 0' explain 'x * (3 - 2)'
prints '*ops: 2' explain 'y * (x > 0)'
prints '*ops: 2' explain 'y * int32(x)'
prints 'cos(x)*ops: 1' explain --diff x 'sin(x)'
prints 'digraph {*"sigmoid"*}' dot --diff x 'log(1 + exp(x))'
prints '#include <sinter/sinter.hpp>*(auto in_x) {*return sinter::sigmoid(in_x);*' cpp --diff x 'log(1 + exp(x))'
prints '*return sinter::log(1.0_c + in_errno);*' cpp --math strict 'log(1 + errno)'
prints '*// in_a_b: "a\\x0A\\x23b\\x5C", an array*(auto in_int, auto in_a_b) {*' cpp '$"int" - $"a\x0A#b\\"'

refuses 'command is missing'
refuses 'unknown command' evaluate x
refuses 'needs a formula' eval
refuses 'unknown option' eval --fast x
refuses 'needs a value' eval x --diff
refuses 'strict, stable, fast or accurate' eval --math exact 1
refuses 'formula:1:3: an operator is missing' eval '2 x' x=1
refuses 'formula:1:2' explain '4,5*x'
refuses 'no formula' dot ''
refuses 'y has no value' eval 'x + 0 * y' x=1
refuses 'decimal with a point' eval x x=4,5
refuses 'value of x' eval x x=
refuses "unknown name 'y'" eval x x=y
refuses 'two values' eval x x=1 x=1
refuses 'not the name of a variable' eval pi pi=3
refuses 'goes in quotes' eval x + 1
refuses "did you mean 'x'" eval --diff X x x=1
refuses 'matmul cannot be written as C++' cpp 'matmul(x, y)'
refuses complex eval 'complex(1, 2)'
refuses gammainc_slope_in_a eval --diff x --diff x 'gammainc(x, 2)' x=1

if [ "$2" = 1 ]; then
  prints 2 eval --math accurate 'x * x + 1' x=1
  prints '*recomputed*' explain --math accurate 'x - sin(x)'
  run eval --math accurate '(x + y) - x' x=1e30 y=3
  [ "$status:$output" = 0:3 ] && grep -qF 'lost up to 16 digits' "$errors" || fail 'eval --math accurate'
  refuses 'cannot bound the error of gammainc' eval --math accurate 'gammainc(x, 2)' x=1
  refuses 'sinter::accurate' cpp --math accurate x
else
  refuses 'needs MPFR' eval --math accurate 1
fi

input='\357\273\277t = x + 1\r\nt * t\r\n'
prints 9 eval - x=2

if [ -w /dev/full ]; then
  output=
  "$tool" eval 1 >/dev/full 2>"$errors"
  status=$?
  [ $status = 2 ] || fail "eval 1 >/dev/full"
fi

[ $failures = 0 ]
