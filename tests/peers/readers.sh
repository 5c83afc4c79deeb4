#!/bin/sh
# Each exported format, read by the program that it is meant for.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
flamegraph=/usr/share/perl5/Devel/NYTProf/flamegraph.pl
need go callgrind_annotate promtool perl python3
[ -f $flamegraph ] || skip 'flamegraph.pl is not installed'
export HOME="$PWD" GOCACHE="${GOCACHE:-$PWD/go}"

machine hostile 10 32:30 48:1 80:2 255:7
{ grep -v memset "$fixtures/System.map" && printf 'c0001080 T (1)"b</script>;\\\033[1m\377\n'; } >hostile/proc/kallsyms
kticks merge -o merged.snap hostile "$top/contrib/sample.snap" 2>err

for what in "$top/contrib/sample.snap" "$fixtures/version-1.snap" "$fixtures/version-2.snap" hostile merged.snap; do
	for file in p.tsv p.json p.pb.gz p.folded p.callgrind p.prom; do
		kticks "$what" -o $file 2>err
	done
	ticks=$(total <p.tsv) hottest=$(columns ticks <p.tsv | head -n 1)

	go tool pprof -top -nodefraction=0 p.pb.gz >out 2>err
	same "$what: pprof" "$ticks $hottest" "$(sed -n 's/.*100% of \([0-9]*\) total/\1/p' out) $(awk 'seen { print $1; exit } /flat%/ { seen = 1 }' out)"
	perl $flamegraph p.folded >p.svg 2>err
	same "$what: flamegraph.pl" "$ticks, " "$(sed -n 's/.*<title>all (\([0-9,]*\) samples.*/\1/p' p.svg | tr -d ,), $(cat err)"
	callgrind_annotate --threshold=100 --auto=no p.callgrind 2>err | tr -d , >out
	same "$what: callgrind_annotate" "$ticks $ticks, " \
		"$(awk '/PROGRAM TOTALS/ { total = $1; next } total && /^ *[0-9]+ \(/ { sum += $1 } END { print total, sum }' out), $(cat err)"
	holds "$what: promtool" promtool check metrics <p.prom
	same "$what: prometheus" "$ticks" "$(awk '/^kticks_function_ticks_total/ { sum += $NF } END { print sum }' p.prom)"
	same "$what: JSON" "$ticks" "$(python3 -c 'import json; print(sum(row["ticks"] for row in json.load(open("p.json", encoding="utf-8"))["rows"]))')"
done

kticks "$fixtures/version-1.snap" -o p.pb.gz 2>err
go tool pprof -raw p.pb.gz >out 2>err
last='pprof -raw'
says 'PeriodType: cpu nanoseconds Period: 1000000'
says '0xf8000000/0xf8001000/0x0 hook'
says '0xc000108c M=1 memset'
go tool pprof -top -cum p.pb.gz >out 2>err
says '75 62.50% net_rx_action'
kticks "$fixtures/version-2.snap" -o p.pb.gz 2>err
go tool pprof -top -tagfocus=process=confd -tagignore=cpu=0 p.pb.gz >out 2>err
says 'accounting for 70, 35.00% of 200 total'
holds 'the alert rules' promtool test rules "$top/contrib/prometheus/rules-test.yml"
