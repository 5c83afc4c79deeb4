#!/bin/sh
# watch and log. Each waits for kticks' own output before it moves the counters.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# step [BUCKET:COUNT...] changes the running kernel.
step() {
	buffer box/proc/profile le 4 256 "$@"
}

stop() {
	kill "$@" $!
	wait $!
}

has_logged() {
	rows "$1" | grep -qF "$2"
}

has_files() {
	[ "$(find "$1" -name 'kticks-*.snap' | wc -l)" -ge "$2" ]
}

machine box 10 32:100
run watch --root box -i 0.01 -c 3 -f json
same 'a JSON line per interval' 3 "$(grep -c '^{"kernel.*"time": "2.*}$' out)"
run watch --root box -i 0.01 -c 2
same 'a timestamped block per interval' 2 "$(grep -c '^2...-..-.. ..:..:..$' out)"

same 'a quiet watch ends when its reader does' ticks "$(kticks watch --root box -i 0.01 -f tsv 2>err | head -n 1 | cut -f 1)"

spawn watch --root box -i 0.05 -o watched.tsv
eventually [ -s watched.tsv ]
step 32:107 64:3
eventually grep -q ip_rcv watched.tsv
step 96:2
eventually grep -q ip_forward watched.tsv
stop -INT
same 'Ctrl-C is a normal end' 0 $?
kticks watch --root box -i 0.01 -c 1 -o watched.tsv 2>err
same 'each tick once, through a reset' 'memset 7, ip_rcv 3, ip_forward 2' "$(columns function ticks <watched.tsv | joined)"
same 'time is the last column' time "$(awk '{ print $NF; exit }' watched.tsv)"
holds 'the reset is reported' grep -q 'was reset' spawned.err

step
spawn watch --root box -i 0.05 -n 1 -o metrics.prom
eventually [ -s metrics.prom ]
step 32:10 64:4
eventually grep -q '^kticks_ticks_total 14' metrics.prom
step 32:11 64:104
eventually grep -q '^kticks_ticks_total 115' metrics.prom
stop
same 'a hot function takes the series of a cold one' '{function="[other]",module=""} 5, {function="ip_rcv",module="vmlinux"} 100' \
	"$(sed -n 's/^kticks_function_ticks_total//p' metrics.prom | joined)"

step
spawn watch --root box -i 0.05 -o total.callgrind
eventually [ -s total.callgrind ]
step 32:10
eventually grep -q '^summary: 10' total.callgrind
step 32:15
holds 'a format that cannot be appended to has the total' eventually grep -q '^summary: 15' total.callgrind
stop

step 32:100
spawn log journal --root box -i 0.05
eventually has_files journal 1
refuse 1 'already using this folder' log journal --root box
step 32:107 64:3
eventually has_logged journal ip_rcv
step 96:2
eventually has_logged journal ip_forward
stop -KILL
touch journal/notes.txt journal/kticks-1.snap journal/.kticks-0000009999.snap.77.tmp

# A reboot, with the kernel at another address.
machine box 1 32:1
put box/proc/sys/kernel/random/boot_id boot-two
sed 's/^c000/d000/' "$fixtures/System.map" >box/proc/kallsyms
before=$(find journal -name 'kticks-0*.snap' | wc -l)
spawn log journal --root box -i 0.05
eventually has_files journal $((before + 2))
step 32:21
eventually has_logged journal 'memset 27'
stop
same 'a span is the sum of its intervals' 'memset 27, ip_rcv 3, ip_forward 2' "$(rows journal)"
same 'events' 'reset 2, reboot 0' "$(kticks journal --timeline -f tsv 2>err | columns event busy | grep -v '^-' | joined)"
holds 'a half file is cleared away' not [ -e journal/.kticks-0000009999.snap.77.tmp ]
run journal -f html
says 'Busy ticks over time'
refuse 1 'is a log' journal box

kticks log journal --root box -i 0.01 -c 2 --keep 3
same '--keep deletes only its own' '3 2' "$(find journal -name 'kticks-0*' | awk 'END { print NR }') $(find journal -name notes.txt -o -name kticks-1.snap | awk 'END { print NR }')"
kticks log journal --root box -i 0.01 -c 9 --max-size 16K
holds '--max-size counts blocks' between 4 "$(du -k journal/kticks-0* | awk '{ sum += $1 } END { print sum }')" 16
refuse 2 'not both' log journal --keep 1 --max-size 1K

# A file size limit stands in for a full disk.
(ulimit -f 0 && GCOV_PREFIX=$PWD/coverage kticks log full --root box -i 0.01 -c 3 2>&1; echo "exit $?") | cat >out
same 'a full disk is reported once, and outlived' '1 exit 1' "$(grep -c 'kept for the next' out) $(tail -n 1 out)"
refuse 1 'no readable interval' full

# Five minutes from 2023-11-14 22:14:20 UTC, with 1, 2, 4, 8 and 16 ticks.
mkdir dated
for minute in 1 2 3 4 5; do
	machine from $((minute * 60)) "32:$((1 << (minute - 1)))"
	machine to $((minute * 60 + 60)) "32:$((1 << minute))"
	kticks save -o dated/kticks-000000000$minute.snap from to
done
for span in '31 --since=1970-01-01' '24 --since=2m' '7 --until=2m' '6 --since=22:15:20 --until=22:17' \
	'31 --until=22:20' '28 --since=22:17 --until=22:30' '3 --until=2023-11-14T23:16:20+01:00' '16 --since=@1700000300'; do
	# shellcheck disable=SC2086 # several words
	same "span $span" "memset ${span%% *}" "$(rows dated ${span#* })"
done
same 'local time' 'memset 16' "$(TZ=XXX-2 && rows dated --since '2023-11-15 00:18:30')"
refuse 1 'the log runs from 2023-11-14 22:14:20 to 2023-11-14 22:19:20' dated --since 2024-02-29

refuse 1 'no interval is in that span' dated --since 22:20

cp -r dated rebooted
machine from 1 && machine to 61 64:3 || exit
for root in from to; do
	put $root/proc/stat 'btime 1'
	put $root/proc/sys/kernel/random/boot_id boot-two
done
kticks save -o rebooted/kticks-0000000006.snap from to
same 'an age, after a reboot into 1970' 'memset 16, ip_rcv 3' "$(rows rebooted --since 2m)"
holds 'with a note' grep -q 'The clock went back' err
same 'and until' 'memset 15' "$(rows rebooted --until 2m)"

echo damaged >dated/kticks-0000000002.snap
rm dated/kticks-0000000004.snap
run dated --timeline
same 'the timeline' '2023-11-14 22:14:20 1 memset 100%, - - (gap) see the note below, 2023-11-14 22:16:20 4 memset 100%, - - (gap) see the note below, 2023-11-14 22:18:20 16 memset 100%' \
	"$(grep 'memset\|(gap)' out | tr -s ' ' | joined)"
says 'A gap in the log: dated/kticks-0000000002.snap: is not a profile'
run dated --since 22:18:30
omits 'A gap'
