#!/bin/sh
# Runs sinter-fit, whose absolute path is the argument, on good and bad input.
examples=$(cd "$(dirname "$0")/../../examples" && pwd)
. "$(dirname "$0")/expect.sh"

prints '*usage: sinter-fit*' --help
prints 'top = 201.0446* +- *half = 0.397321* +- *from 12 observations*' \
  'rate = top * dose / (half + dose)' "$examples/fit/enzyme.csv" top=1 half=1

printf 'x y\n0 1\n1 3\n2 4\n3 8\n' >clean
prints 'a = 0.7 +- 0.79373?b = 2.2 +- 0.42426?sum of squares 1.8,*' 'a + b * x' clean a=0 b=0
line=$output

printf '\357\273\277x y\r\n0 1\r\n1 3\r\n2 4\r\n3 8\r\n' >windows
printf '# A comment\n\n  x,\ty\n0, 1\n1 ,+3 # another\n\n2,4e0\n3,8.' >commas
printf ',"x","y",a note\n1,0,1,"dry, warm"\n2,1,3,\n3,2,4,wet\n4,3,8,nan\n' >sheet
printf 'x;y\n0;1\n1;3\n2;4\n3;8\n' >semicolons
printf 'x;y\n0,0;1,0\n1;3,00\n2;4\n3;0,8e1\n' >decimal_commas
printf 'x,y\r0,1\r1,3\r2,4\r3,8\r' >old_mac
printf 'x,y,\n0,1,\n,,\n1,3\n2,4,,\n3,8,\n,,\n,\n' >empty_rows
printf 'X,Y (mV)\n0,1\n1,3\n2,4\n3,8\n' >capitals
printf 'a note\tx\ty\n\t0\t1\nvery wet\t1\t3\n\t2\t4\n5" pipe\t3\t8\n' >tabs
printf '# x y\n0 1\n1 3\n2 4\n3 8\n' >numpy
printf '#,x,y,Lot #\n#1,0,1,#N/A\n#2,1,3,"a ""b"""\n#3,2,4,lot #7\n#4,3,8,\n' >labels
printf '\377\376x\0\t\0y\0\r\0\n\0000\0\t\0001\0\n\0001\0\t\0003\0\n\0002\0\t\0004\0\n\0003\0\t\0008\0' >unicode
for file in windows commas sheet semicolons decimal_commas old_mac empty_rows capitals tabs numpy labels \
  unicode -; do
  prints "$line" 'a + b * x' "$file" a=0 b=0 <clean
done

# The first dose is 0, where the power has an infinite derivative in its base.
printf 'dose y\n0 1.01\n0.01 0.93\n0.1 0.77\n0.3 0.62\n1 0.44\n3 0.27\n10 0.14\n' >doses
prints 'c = 0.651069* +- *h = 0.644472* +- *' 'y = 1/(1+(dose/c)^h)' doses c=1 h=1

printf 'x,y\n0,"1,000.0"\n1,"3,000"\n2,4000\n3,8000\n' >thousands
prints 'a = 700 +- *' 'a + b * x' thousands a=0 b=0

# These are the clean table too, and standard error names the line that was passed over.
printf 'Plot of y against x, 2024\nRun,7\n\nx,y\n0,1\n1,3\n2,4\n3,8\n' >title
printf 'x y\n0 1\n#9 9\n1 3\n2 4\n3 8\n' >left_out
printf 'x,y,note\n0,1,"two\nlines"\n1,3,\n2,4,\n3,8,\n' >long_note
for pair in "title:1: passed over the title" "left_out:3: passed over the row" "long_note:2: a field in quotes"; do
  complains 0 "$pair" 'a + b * x' "${pair%%:*}" a=0 b=0
  [ "$output" = "$line" ] || fail "$pair"
done

prints 'a = 0.7 +- *' '=a + IF(x = 0, 0, b * x)' clean a=0 b=0
prints 'a = 0.7 +- *' 'y = a + if(x = 0, 0, b * x)' clean a=0 b=0
prints 'a = 0.7 +- *' 'y = a + b * x # so a = y at 0' clean a=1e6 b=-1e-6
prints 'a = 0.7 +- *' 't = b * x; y = a + t * (x >= 0) * (x == x)' clean a=1 b=1
prints 'a = 0.7 +- *' "$(printf 't = b * x\n-y = - a - t')" clean a=1 b=1
prints 'a = 4 +- *' 'a' clean a=1
prints 'a = 2 +- *' 'exp(2 * x) = exp(a * x)' clean a=-5
complains 0 'no bound' 'a * b * x' clean a=1 b=2
complains 1 'ran out of evaluations' --evaluations 2 'a * exp(b * x)' clean a=100 b=5

printf 'x y\n' >header
printf '0 1\n1 3\n' >headless
printf 'x x\n0 1\n' >twice
printf 'x y\n0 1\n1\n' >ragged
printf 'x y\n0 1\n1 nan\n' >missing
printf 'x\000 \000y\000\n\000' >wide
for error in '#N/A' '#DIV/0!' '#NAME?' '#####' '#WERT!'; do
  printf 'x,y\n0,1\n%s,3\n2,4\n3,8\n' "$error" >first
  printf 'x y\n0 1\n1 %s\n2 4\n3 8\n' "$error" >last
  refuses "first:3: '$error' in column 'x'" 'a * x' first a=1
  refuses "last:3: '$error' in column 'y'" 'a * x' last a=1
done
printf 'x,y\n#N/A,#N/A\n1,3\n2,4\n' >no_numbers
printf 'x,y\n0,1\n1,3\n2,4\n3,8\n6,16\n' >total
printf 'run,x,y\na,0,1\nb,1,3\nc,2,4\nMean:,1,2.67\n' >mean
printf 'x;y\n1;1,234\n2;2,468\n' >doubtful
printf 'x;y\n0,5;1,5\n1,5;2.5\n' >mixed
printf '0,1\nx,y\n1,3\n2,4\n' >late
refuses "no_numbers:2: '#N/A'" 'a * x' no_numbers a=1
refuses 'total:6: the last row is the total of the others' 'a * x' total a=1
refuses "mean:5: the last row, 'Mean:', sums up" 'a * x' mean a=1
refuses "doubtful:2: the comma in '1,234' could mark" 'a * x' doubtful a=1
refuses "mixed:3: '2.5' in column 'y' has another decimal mark" 'a * x' mixed a=1
refuses 'late:1: this line has observations' 'a * x' late a=1
refuses "'X' is not a column of the data, which has 'x', 'y'" 'a * x + X' clean a=1
refuses '--help says more'
refuses "unknown option '--fast'" --fast 'a * x' clean a=1
refuses '--evaluations needs' 'a * x' clean a=1 --evaluations
refuses "cannot open 'absent'" 'a * x' absent a=1
refuses 'cannot read .' 'a * x' . a=1
refuses 'header has no observations' 'a * x' header a=1
refuses 'headless:1: the first line must name' 'a * x' headless a=1
refuses "two columns are named 'x'" 'a * x' twice a=1
refuses 'ragged:3: the header has 2 fields' 'a * x' ragged a=1
refuses "missing:3: 'nan' in column 'y'" 'a * x' missing a=1
refuses 'UTF-16' 'a * x' wide a=1
refuses "'a' is not NAME=START" 'a * x' clean a
refuses "'a=one' is not a finite number" 'a * x' clean a=one
refuses "'a=1e-999' is not a finite number" 'a * x' clean a=1e-999
refuses "'a' is given two" 'a * x' clean a=1 a=2
refuses "'x' is a column" 'a * x' clean a=1 x=2
refuses "'b' is not a column" 'a + b * x' clean a=1
refuses "does not use the parameter 'b'" 'a * x' clean a=1 b=1
refuses 'uses no column' '1 = a' clean a=1
refuses "did you mean 'sqrt'" 'sqr(a * x)' clean a=1
refuses 'is complex' 'complex(a, x)' clean a=1
refuses 'residual of observation 1 is not finite' 'a / x' clean a=1
refuses 'more parameters than observations' 'a + b + c + d + e * x' clean a=1 b=1 c=1 d=1 e=1

[ "$failures" = 0 ]
