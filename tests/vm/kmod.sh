#!/bin/sh
# kticks.ko on Debian's kernels. Each boots twice: the second time without high-resolution
# timers, at another address, and with its modules stripped.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
need objcopy

fact() {
	sed -n "s/^ *\"$1\": \([0-9]*\).*/\1/p" | head -n 1
}

# Within four standard errors of the difference, and two points for the emulator.
shares_agree() {
	awk -v a="$(ticks_of "$1" <kmod.tsv)" -v m="$(total <kmod.tsv)" \
		-v b="$(ticks_of "$1" <sampler.tsv)" -v n="$(total <sampler.tsv)" -v name="$1" 'BEGIN {
		printf "%s: %d of %d, and %d of %d for the sampler\n", name, a, m, b, n
		p = (a + b) / (m + n)
		exit !(a > 0 && (a / m - b / n) ^ 2 <= (4 * sqrt(p * (1 - p) * (1 / m + 1 / n)) + 0.02) ^ 2)
	}'
}

# The sampler's window also holds the start of the other kticks.
ticks_a_second() {
	echo $(($(total <"$1.tsv") * 1000 / $(sed -n 's/^duration-ms //p' "results/$1.snap")))
}

broken_lines() {
	grep -Evc '^([01] (task|softirq|irq|idle) [0-9a-f]{16}|holdup [a-z-]+ [01] [0-9]+ [0-9]+ [0-9a-f]+) 0 [!-~]+$'
}

check_module() {
	for source in kmod sampler; do
		kticks results/$source.snap -m unstripped --cpu 0 -f tsv >$source.tsv 2>err
	done
	holds "$1: it agrees with the sampler" shares_agree hook_heavy
	holds "$1: on both functions" shares_agree hook_light
	holds "$1: and on how many ticks there are" between 70 $(($(ticks_a_second kmod) * 100 / $(ticks_a_second sampler))) 130
	same "$1: it reports its real rate" "$2" "$(kticks results/kmod.snap -f json 2>err | fact rate_hz)"
	same "$1: and so does the sampler" "$2" "$(kticks results/sampler.snap -f json 2>err | fact rate_hz)"
	same "$1: the hook runs in a softirq" softirq "$(kticks results/kmod.snap --module kticks_hook --by context -f tsv 2>err | columns context | head -n 1)"
	same "$1: only root reads" '600 0, 400 0' "$(joined <results/modes)"
	same "$1: a timer for each online CPU, while someone reads" '0, 2, 1, 2, 0' "$(joined <results/timers)"
	for room in 1500 300 70; do
		same "$1: $room bytes take whole lines" '1 0' \
			"$(tail -c 1 results/read-by-$room | wc -l) $(broken_lines <results/read-by-$room)"
	done
	same "$1: 7 bytes take pieces of them" 0 "$(sed '$d' results/read-by-7 | broken_lines)"
	holds "$1: a reader holds it" [ -e results/held ]
	same "$1: it comes and goes under load" '10 0' "$(grep -c . results/reloads) $(grep -c . results/complaints)"
}

check_naming() {
	for input in nameless.snap collected; do
		kticks "results/$input" -m "first-boot-$series" -m unstripped -f tsv >named.tsv 2>err
		holds "$series: $input is named 3:1 by another boot's symbols" is_three_to_one named.tsv
		same "$series: and idles where it should" 1 "$(columns function subsystem <named.tsv | grep -c 'safe_halt idle')"
		[ $series = 6.1 ] || refuse 1 'from another build' "results/$input" -m first-boot-6.1
	done
	same "$series: a stripped module gets no guess" '[unknown]' \
		"$(kticks results/kmod.snap --module kticks_hook -f tsv 2>err | columns function | joined)"
	run results/kmod.snap
	says 'kticks_hook (stripped)'
}

for series in 6.1 6.12; do
	prepare_guest $series
	build_modules
	cp "$top/contrib/kticks-collect" image/bin/
	rm -rf unstripped
	cp -r image/modules unstripped
	boot_guest kmod tsc=reliable
	check_module $series 491
	holds "$series: what does not fit is counted" [ "$(fact lost <results/stopped.json)" -gt 0 ]
	holds "$series: whole modules are not taken for stripped ones" not grep -q '^nameless' results/kmod.snap
	cp results/kallsyms first-boot-$series
	case " $GUEST_SERIES " in *" $series "*) ;; *) continue ;; esac

	for module in kticks_hook nf_conntrack; do
		strip_module objcopy unstripped/$module.ko image/modules/$module.ko
	done
	boot_guest kmod 'tsc=reliable highres=off'
	check_module "$series, highres=off" "$(sed -n 's/^CONFIG_HZ=//p' "$tree"/boot/config-*)"
	check_naming
done
