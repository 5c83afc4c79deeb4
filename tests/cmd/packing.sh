#!/bin/sh
# --max-size packs old intervals, and --max-age deletes them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/logs.sh
. "$tests/logs.sh"

by() {
	dimension=$1
	shift
	kticks "$@" --by "$dimension" -f tsv 2>err | columns "$dimension" ticks | joined
}

# Everything that packing must keep, of the intervals that were written.
essence() {
	for dimension in subsystem module process; do
		by $dimension "$1" --until 2024-01-01 --since 2023-11-14T22:14:20
	done
	rows "$1" -n 3
	kticks triage "$1" --since 2023-11-14T22:14:20 -f json 2>err | sed -n '/"cpus"/,/"interrupts"/p'
}

timeline() {
	kticks "$1" --timeline -f tsv 2>err | columns start ticks busy cpu_busy rx_packets finding process
}

minutes whole 1 19
minutes whole 20 21 user=100
minutes whole 22 150
essence whole >right

cp -R whole fine
limit fine --max-size 200K
holds 'the limit holds' between 150000 "$(bytes_in fine)" 204800
holds 'it says how long that lasts' grep -q 'fine will hold about' limit.err
rm "$(newest fine)"
same 'a packed log has the same sums' "$(cat right)" "$(essence fine)"
same 'and the same minutes' "$(timeline whole)" "$(timeline fine)"
holds 'it is text' not grep -q '[^ -~]' fine/*.fine
same 'the newest, and those that raised an alarm, stay whole' '3 files' \
	"$(for number in 020 021 150; do cmp -s whole/kticks-0000000$number.snap fine/kticks-0000000$number.snap && echo; done | awk 'END { print NR, "files" }')"
same 'the small functions are joined' '[other qdisc] 50, [other skb] 50' "$(rows fine --until 22:15:20 | sed 's/.*ipt_do_table 200, //; s/lookup_fast 50,* *//; s/, $//')"
run annotate ip_rcv fine --until 22:15:20
says 'Some intervals are packed'
run annotate ip_rcv fine --since 22:33:20 --until 22:35:20 -f tsv
same 'an alarm keeps its offsets' '4 400, 8 206' "$(columns offset ticks <out | joined)"
run annotate small_3 fine --until 22:15:20
says 'joined'
refuse 1 'is a packed part of a log' "$(find fine -name '*.fine' | sed 1q)"

cp -R whole coarse
limit coarse --max-size 20K
holds 'a smaller limit holds' between 8 "$(du -k coarse/kticks-* | awk '{ sum += $1 } END { print sum }')" 20
rm "$(newest coarse)"
holds 'by coarser steps' [ "$(timeline coarse | wc -l)" -lt 140 ]
same 'which have the same sums' "$(cat right)" "$(essence coarse)"
same 'and the same incident' "$(kticks triage whole -f tsv 2>err | columns id title start end)" "$(kticks triage coarse -f tsv 2>err | columns id title start end)"

# One snapshot takes a third of the limit.
cp -R coarse burst
minutes burst 151 151
awk '{ print } /^in vmlinux/ { for (i = 0; i < 250; i++) printf "fn %x 10 skb never_runs_%d\n", 65536 + 16 * i, i }' "$(newest burst)" | seal >large
mv large "$(newest burst)"
limit burst --max-size 20K
same 'a large snapshot is packed, and costs no history' 755000 "$(kticks burst -f tsv 2>err | awk -F '\t' '$3 == "default_idle" { print $1 }')"

same 'compare marks nothing that only packing changed' '' "$(kticks compare fine --since 3m -f tsv 2>err | columns function significant | grep yes)"
cp -R fine changed
minutes changed 151 153 rules=2000
same 'but it marks a change' 'ipt_do_table yes' "$(kticks compare changed --since 3m -f tsv 2>err | columns function significant | sed 1q)"

# Each minute has one tick at each of 200 addresses in ipt_do_table, and no names.
minutes nameless 1 150
for file in nameless/*.snap; do
	awk '/^total/ { $2 = 200 } /^in vmlinux/ { print "nameless vmlinux -"; print; printf "fn - - other [unknown]"
		for (i = 0; i < 200; i++) printf " c000%x:1", 4352 + 4 * i; print "" } !/^(fn|in) /' "$file" | seal >altered && mv altered "$file"
done
put nameless.map 'c0001000 T _stext' 'c0001100 t ipt_do_table' 'c0002000 T _etext'
limit nameless --max-size 32K
holds 'a log without names is coarsened' [ -n "$(find nameless -name '*.coarse')" ]
holds 'its addresses are stored as steps' grep -q 'c0001100:[0-9]* +4:[0-9]* +4:' nameless/*.coarse
kticks save nameless --until no.150 -o nameless.snap 2>err
holds 'and saved whole' grep -q ' c0001100:150 c0001104:150' nameless.snap
same 'and can still be named' 'ipt_do_table 30000' "$(rows nameless --until no.150 -m nameless.map)"

# Each of 20 shapers drops 600 packets a minute.
minutes shaped 1 30
for file in shaped/*.snap; do
	awk '/^counter links/ { print "counter qdiscs\nrow . 0"; for (i = 0; i < 20; i++) print "row ppp" i "/ffffffff 600 600 0 | tbf 0" } { print }' "$file" |
		seal >altered && mv altered "$file"
done
limit shaped --max-size 40K
run triage shaped --until 22:20 -f json
says 'Some intervals are packed'
says '"packets_lost": 200'

cp -R fine damaged
pack=$(find damaged -name '*.fine' | sort | sed 1q)
sed 's/ip_rcv/ip_rcw/' "$pack" >altered && mv altered "$pack" || exit
run damaged --timeline -f tsv
says "A gap in the log: $pack"
same 'what was kept beside a damaged pack is read' 2 "$(grep -c not-kernel out)"
# As a power cut leaves it: the pack that was to replace the last one has a name and no content.
cp -R fine cut
pack=$(find cut -name '*.fine' | sort | tail -n 1)
: >"${pack%-*}-0000000149.fine"
same 'an empty pack hides no other' "$(cat right)" "$(essence cut)"
limit cut --max-size 200K
rm "$(newest cut)"
same 'nor does the logger delete one for it' "$(cat right)" "$(essence cut)"
cp -R whole first
: >first/kticks-0000000001-0000000140.fine
limit first --max-size 200K
rm "$(newest first)"
same 'nor the snapshots that it was to replace' "$(cat right)" "$(essence first)"
cp -R fine crlf
for file in crlf/*; do
	sed 's/$/\r/' "$file" >altered && mv altered "$file"
done
same 'line ends do not matter' "$(cat right)" "$(essence crlf)"

# Minutes 1 to 120 of logs.sh, as version 2 first packed them.
same 'the stored sample' 'default_idle 600000, ip_rcv 36358, ipt_do_table 24000' "$(rows "$fixtures/version-2-log" -n 3)"

mkdir old
cp "$fixtures"/version-1-log/* old/
before=$(by subsystem old)
minutes old 3 11
limit old --max-size 20K
holds 'a log of 0.1.0 is packed' [ -n "$(find old -name 'kticks-0000000001-*')" ]
same 'whole' "$before" "$(by subsystem old --since 2026-01-01)"

# The logger's clock is in the year 2023 too, three hours after the start of the log.
cp -R whole aged
machine idle 10860
put idle/proc/sys/kernel/random/boot_id one
limit aged --max-age 1h
same '--max-age keeps what ended in the last hour' 'aged/kticks-0000000121.snap' "$(find aged -name '*.snap' | sort | sed 1q)"
holds 'and says so' grep -q 'aged will hold about 60 minutes' limit.err

# Years have passed by the clock, but the machine has just booted.
minutes stale 1 10
machine idle 60
limit stale --max-age 7d
holds '--max-age ignores the clock' [ -e stale/kticks-0000000001.snap ]

# 5,000 interfaces, of which one drops packets, and 600 lines on 64 CPUs.
rm -r idle
for side in 1 2; do
	machine large$side ${side}0
	mkdir -p large$side/proc/net
	awk -v step=$side 'BEGIN { for (i = 1; i <= 5000; i++) print "eth" i ":", step * i * 100, step * i, 0, i == 7 ? step * 500 : 0, "0 0 0 0 0 0 0 0 0 0 0 0" }' >large$side/proc/net/dev
	awk -v step=$side 'BEGIN { for (c = 0; c < 64; c++) printf " CPU%d", c; print ""
		for (i = 1; i <= 600; i++) { printf "%d:", i; for (c = 0; c < 64; c++) printf " %d", step * i; print " PCI-MSI q" i } }' >large$side/proc/interrupts
done
mkdir crowded
ln -s large1 large
spawn log crowded --root large -i 0.2
eventually [ -e crowded/kticks-0000000001.snap ]
kill -STOP $!
rm large && ln -s large2 large || exit
kill -CONT $!
eventually grep -rq 'row eth7 700 ' crowded
kill $! && wait $! || exit
busiest=$(grep -l 'row eth7 700 ' crowded/*.snap)
holds 'counters leave room for the ticks' between 1 "$(wc -c <"$busiest")" 30000
same 'the interfaces still add up' 12502500 "$(sed -n '/^counter proc.net.dev/,/^[cfe]/s/^row [^ ]* [0-9]* \([0-9]*\) .*/\1/p' "$busiest" | awk '{ sum += $1 } END { print sum }')"

[ -x "$KTICKS_TOOLS/kticks-faulty" ] || exit 0
minutes few 1 24
essence few >right

# Whatever becomes of the logger, the sums are as before, and so they are after its next run.
survives() {
	rm -rf trial fired && cp -R few trial
	KTICKS_FAULT=$1 "$KTICKS_TOOLS/kticks-faulty" log trial --root idle -i 0.001 -c 1 --max-size "$2" 2>/dev/null
	[ "$(rows trial -n 3)" = "$main" ] && ! grep -q gap err && limit trial --max-size "$2" && [ "$(rows trial -n 3)" = "$main" ] &&
		! grep -q gap err && [ -z "$(find trial -name '*.tmp')" ] && [ "$(bytes_in trial)" -le "$2" ]
}

machine idle 10
main=$(rows few -n 3)
for kind in write sync rename unlink die-at-unlink die-at-rename; do
	call=0 unsound=
	while call=$((call + 1)) && { survives $kind:$call 56000 2>/dev/null || unsound="$unsound $call"; } && [ -e fired ]; do :; done
	same "packing, with each $kind failing" 'several calls, none unsound:' "$([ $call -gt 3 ] && echo several) calls, none unsound:$unsound"
done
unsound=
# shellcheck disable=SC2013 # numbers
for moment in $(awk -v count="${KTICKS_KILLS:-50}" 'BEGIN { for (seed = 1; count > 0; count -= 5) { seed = seed * 16807 % 2147483647; print 1 + seed % 9000 } }'); do
	survives "kill:$moment" 24000 2>/dev/null || unsound="$unsound $moment"
done
same 'packing and coarsening, killed' '' "$unsound"

# Readers race a logger that packs and coarsens all the time. No interval may be missing or doubled.
spawn log raced --root idle -i 0.001 --max-size 20K
eventually ls raced/.kticks-lock >out
eventually kticks raced -o out
unsound=
for round in $(numbers 1 60); do
	kticks raced -f json >out 2>err && ! grep -q 'gap' out || unsound="$unsound $round"
done
kill $! && wait $! || exit
same 'readers meet no gap' '' "$unsound"
