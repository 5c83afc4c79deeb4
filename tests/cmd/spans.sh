#!/bin/sh
# Spans of a log around a change of the clocks, and over several rates.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
TZ=CET-1CEST,M3.5.0,M10.5.0/3

# interval DIR NUMBER END_SECONDS SECONDS PERIOD_NS TOTAL SPOTS
interval() {
	mkdir -p "$1"
	printf '%s\n' 'kticks-snapshot 2' 'span window' 'source sampler' "end-ms ${3}000" "duration-ms ${4}000" \
		"start-uptime-ms $(($2 * $4))000" "end-uptime-ms $(($2 * $4 + $4))000" "period-ns $5" "total $6" \
		'in vmlinux c0001000' "fn 100 40 routing ip_rcv $7" | seal >"$1/$(printf 'kticks-%010d.snap' "$2")"
}

# hours DIR START_SECONDS COUNT has one tick an hour.
hours() {
	for hour in $(seq "$3"); do
		interval "$1" "$hour" $(($2 + hour * 3600)) 3600 1000000 1 0:1
	done
}

# From 12:00 on 28 March 2026. That night has no 02:00.
hours spring 1774695600 36
same 'the evening before a short day' 'ip_rcv 1' "$(rows spring --since '2026-03-28 22:00' --until 22:30)"
same 'a short night' 'ip_rcv 7' "$(rows spring --since '2026-03-28 22:00' --until 06:00)"
same 'an hour after an age' 'ip_rcv 4' "$(rows spring --since 26h --until 03:00)"

# From 12:00 on 24 October 2026. That night has 02:00 twice.
hours autumn 1792836000 30
same 'a long day' 'ip_rcv 25' "$(rows autumn --since '2026-10-24 12:00' --until 11:30)"
holds 'needs no note' not grep -q 'came twice' err
same 'the later of two' 'ip_rcv 1' "$(rows autumn --since 02:00 --until 03:00)"
holds 'with a note' grep -q '02:00 came twice that night, as the clocks went back. This takes 2026-10-25T01:00:00.000Z; for the other, give 2026-10-25T00:00:00.000Z' err
same 'the earlier' 'ip_rcv 2' "$(rows autumn --since 2026-10-25T00:00:00.000Z --until 03:00)"
holds 'needs no note' not grep -q 'came twice' err

# Three times 4 ticks at 400 Hz are 30 at 1000 Hz, though each single tick would round up.
interval mixed 1 1000 10 1000000 5 0:5
for number in 2 3 4; do
	interval mixed $number $((990 + number * 10)) 10 2500000 4 "0:1 4:1 8:1 1$number:1"
done
kticks save -o mixed.snap mixed 2>err
for what in mixed mixed.snap 'mixed --timeline'; do
	# shellcheck disable=SC2086 # several words
	same "the total of $what" 35 "$(kticks $what -f tsv 2>err | total)"
done
