#!/bin/sh
# The main job, reset, enable and log on real kernels.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"

contains() {
	holds "$series: $1 has '$2'" grep -q -- "$2" "results/$1" || cat "results/$1"
}

fact() {
	sed -n "s/^  \"$1\": \([0-9]*\),/\1/p" "results/$2"
}

check_windows() {
	same "$series: the load is on top" chacha_permute "$(top_function <results/first.tsv)"
	window=$(ticks_of chacha_permute <results/window.tsv)
	holds "$series: the window saw the load ($window)" [ "$window" -gt 50 ]
	# The kernel may use ChaCha for a moment just outside the window.
	holds "$series: -d equals two copies" between "$window" "$(ticks_of chacha_permute <results/copies.tsv)" $((window + 2))
	same "$series: COMMAND's load" chacha_permute "$(top_function <results/command.tsv)"
	same "$series: COMMAND's status" 7 "$(cat results/command.status)"
}

# The reader's own few ticks are all that can follow a reset.
check_reset() {
	holds "$series: reset empties the table" [ "$(total <results/after-reset.tsv)" -lt 50 ]
	holds "$series: the load is gone" [ "$(ticks_of chacha_permute <results/after-reset.tsv)" -lt 3 ]
	holds "$series: readprofile -r" between 0 "$(awk '$2 == "total" { print $1 }' results/readprofile-after-reset.txt)" 50
	contains multiplier.txt 'does not accept that multiplier'
	contains enable-again.txt 'already on'
}

check_log() {
	kticks results/journal --timeline -f tsv 2>err | columns event top >timeline
	quiet=$(($(cat results/intervals-before-load)))
	same "$series: one reset" 1 "$(grep -c '^reset' timeline)"
	same "$series: no load before it starts" 0 "$(head -n "$quiet" timeline | grep -c '^[^ ]* chacha_permute')"
	same "$series: the load where it ran" 2 "$(sed -n "$((quiet + 2)),$((quiet + 3))p" timeline | grep -c '^- chacha_permute')"
}

check_without_profile() {
	contains check.txt "kticks enable"
	contains no-buffer.txt "kticks enable"
	contains unasked.txt 'no /proc/profile, so sampling'
	same "$series: the sampler, unasked" chacha_permute "$(top_function <results/unasked.tsv)"
	holds "$series: one CPU is sampled" between 100 "$(fact total one-cpu.json)" 700
	contains offline.txt 'CPU 1 is not online'
	contains forbidden.txt 'CAP_PERFMON is not enough'
	holds "$series: small rings" [ "$(fact total small-rings.json)" -gt 100 ]
	holds "$series: throttling is counted" [ "$(fact throttled throttled.json)" -gt 100 ]
	same "$series: a .ko is placed with no buffer" "dummy $(cut -c 3- results/loaded-at)" "$(columns module start <results/placed.tsv | grep '^dummy')"
	contains enable.txt 'MiB of kernel memory'
	same "$series: enable" 0 "$(cat results/enable.status)"
	same "$series: ticks after enable" chacha_permute "$(top_function <results/enabled.tsv)"
	same "$series: the rescue build, added to the initramfs" chacha_permute "$(top_function <results/rescue.tsv)"
	contains no-proc.txt '/proc is not mounted'
}

need musl-gcc
"$top/contrib/build-rescue" x86_64 rescue
for series in 6.1 6.12; do
	prepare_guest $series
	boot_guest histogram profile=2
	cat results/first.txt
	contains check.txt 'shift 2'
	check_windows
	check_reset
	check_log
	boot_guest enable ''
	check_without_profile
done
