#!/usr/bin/env bash
# Writes the inputs that each target starts from. The argument is the weigh program.
set -euo pipefail
weigh=$(realpath "$1")
cd "$(dirname "$0")"
samples=../../../docs/samples
mkdir -p corpus/{formula,sequence,arff,table,model,profile_state,stream_state}

each() { for ((n = 2; n <= $#; n++)); do printf '%b' "${!n}" >"corpus/$1/seed$n"; done; }
each formula 'x > 1 AND NOT (c = a OR y <= -2.5e3)' '0 < x <= 3 OR c NOT IN (a, "b\\u{1b}")' \
  '"a b" IS NOT EMPTY AND x IS EMPTY AND c != rent AND c IN (a, own)'
each sequence '1 1 2 3 5 8 13 12 34 55 89' 'A000290: 0, 1, 4, ?, 16, 25, ...' \
  '# b-file\n1 2\n2 4\n3 8\n4 16\n' '[1, -2,\n 6, -24, 120]\n{3; 3; 3}\n'
each arff "% a\n@relation r\n@attribute 'a b' real\n@attribute d date\n@attribute c {x,'y z'}
@data\n1.5,2025-03-01,x\n?,'2025-03-02 24:00','y z' % b\n{0 3, 2 x}\n"
each table 'sep=;\r\nTitle\r\n;day;time;"a";c\r\n1;13.03.2025;0:15;1.234,5;X\r\n2;14.03.2025;3:30 PM;NA;y\r\n' \
  '{"t":"2025-03-01T00:00+01:00","a":{"b":[1]},"c":true}\n{"t":1740787200,"c":"x"}\n'

for form in formula scorecard segen; do
  "$weigh" learn $samples/loans.csv --target repaid --form $form --out corpus/model/$form
  "$weigh" show corpus/model/$form --as rules >corpus/formula/$form
done >/dev/null
rm -f corpus/*_state/seed
{
  echo time,load
  for day in {01..20}; do for hour in 0 4 8 12 16 20; do
    echo "2025-03-$day $hour:00,$((hour + (10#$day % 7 < 2 ? 5 : 40)))"
  done; done
} | "$weigh" profile - --out corpus/model/profile >/dev/null
cp ../../weigh-cli/tests/cli/saved/profile-state.json corpus/profile_state/seed
head -n 90 $samples/loans.csv |
  "$weigh" stream - --target repaid --ignore loan,age,income --state corpus/stream_state/seed >/dev/null
