#!/bin/sh
# Modules, call chains and triage, on a guest that forwards its own packets.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
PATH=$PATH:/usr/sbin
need xtables-legacy-multi

# The percent of the busy ticks that are not in the kernel image.
share_outside_image() {
	kticks "$1" -f tsv 2>err | columns subsystem module ticks |
		awk '$1 != "idle" { busy += $3; if ($2 != "vmlinux") outside += $3 } END { print 100 * outside / busy }'
}

# A stall of the emulator distorts the window that it falls in, so the median of three counts.
check_modules() {
	run results/sampler1.snap -n 0
	says 'nf_conntrack_in [nf_conntrack]'
	if [ "$series" = 6.1 ]; then
		for round in 1 2 3; do
			echo "$(share_outside_image results/sampler$round.snap) $(share_outside_image results/histogram$round.snap)"
		done >shares
		echo "modules' percent by the sampler and by the histogram: $(joined <shares)"
		holds 'the two sources agree' between -5 "$(awk '{ printf "%.2f\n", $1 - $2 }' shares | sort -n | sed -n 2p)" 5
	else
		run results/histogram1.snap
		says 'time in modules is missing'
	fi
}

# 3:1 is a share of 0.75; four standard errors are allowed.
check_ratio() {
	heavy=$(ticks_of hook_heavy <"$1") light=$(ticks_of hook_light <"$1")
	echo "$series: hook_heavy $heavy, hook_light $light"
	holds "$series: $1 has the hook at 3:1" awk -v heavy="$heavy" -v light="$light" \
		'BEGIN { n = heavy + light; exit !(n > 300 && (heavy / n - 0.75) ^ 2 < 16 * 0.75 * 0.25 / n) }'
}

check_hook() {
	kticks results/hook.snap -f tsv >hook.tsv 2>err
	check_ratio hook.tsv
	check_ratio results/hook-from-ko.tsv
	same "$series: symbols from the .ko" 'kticks_hook /modules/kticks_hook.ko' \
		"$(columns module symbols <results/modules-from-ko.tsv | grep '^kticks_hook')"
	kticks results/callers.snap -f folded >stacks 2>err
	for function in hook_heavy hook_light; do
		holds "$series: $function is under the receive softirq" \
			grep -q "softirqs*;net_rx_action;.*;hook_receive \[kticks_hook\];$function \[kticks_hook\] " stacks
	done
	holds "$series: a fleeting module is named" grep -q '"hook_heavy", "module": "kticks_hook"' results/fleeting.json
	holds "$series: and remarked on" grep -q 'Module kticks_hook was loaded or unloaded' results/fleeting.json
}

first_finding() {
	cat "results/triage-$1.txt"
	holds "$series: $1 gives '$2'" grep -q "^1\. $2" "results/triage-$1.txt"
	holds "$series: $1 fits the screen" awk 'length > 80 || NR > 24 { exit 1 }' "results/triage-$1.txt"
}

for series in $GUEST_SERIES; do
	prepare_guest "$series"
	build_modules
	add_program "$(command -v xtables-legacy-multi)" xtables
	cp /usr/lib/x86_64-linux-gnu/xtables/libxt_standard.so image/bin/
	mkdir image/run
	# With a second emulated CPU, the two sources differ by up to 6 points, depending on the host.
	(GUEST_MACHINE='-smp 1' && boot_guest sources 'profile=2 tsc=reliable') || exit 1
	check_modules
	# Emulation has no stable TSC of its own, and would add a slow clock to every scenario.
	boot_guest router 'profile=2 tsc=reliable'
	check_hook
	first_finding hook 'Module kticks_hook dominates'
	first_finding firewall 'netfilter dominates'
	first_finding backlog 'The backlog overflows'
	first_finding healthy 'The CPU is not the bottleneck'
	holds "$series: no alarm" not grep -q '^2\. ' results/triage-healthy.txt
done
