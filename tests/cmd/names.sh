#!/bin/sh
# Names that a compiler has changed, idle functions, and maps that were damaged on their way.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
map=$fixtures/System.map
hash=d3adb33f0123456789abcdef01234567

busy_ticks() {
	kticks "$@" -f json 2>err | sed -n 's/^  "busy": \([0-9]*\),/\1/p'
}

machine plain 10 16:50 64:10 160:30 192:20
for form in "&.$hash" "&\$$hash" '&.cfi' '&.cfi_jt' '.&' '&.part.0' ".&.llvm.123.$hash"; do
	machine changed 10 16:50 64:10 160:30 192:20
	sed "s/default_idle\|ip_rcv\|_raw_spin_unlock_irqrestore\|native_queued_spin_lock_slowpath/$form/" "$map" >changed/proc/kallsyms
	same "$form: idle" 60 "$(busy_ticks changed)"
	run changed
	says 'is where interrupts are switched back on'
	same "$form: compare pairs them" '-, -, -, -' "$(kticks compare plain changed -f tsv 2>err | columns status | joined)"
	kticks merge -o merged.snap plain changed
	same "$form: merge folds them" 'default_idle 100, _raw_spin_unlock_irqrestore 60, native_queued_spin_lock_slowpath 40, ip_rcv 20' "$(rows merged.snap)"
	same "$form: annotate finds it" 10 "$(kticks annotate ip_rcv changed -f tsv 2>err | total)"
done

for name in r4k_wait_exit __r4k_wait rollback_r4k_wait cpuidle_enter_state_coupled omap_enter_idle_coupled; do
	sed "s/default_idle/$name/" "$map" >plain/proc/kallsyms
	same "$name is idle" 60 "$(busy_ticks plain)"
done

machine old 100
machine xen 110 16:900 64:100
sed 's/default_idle/hypercall_page/' "$map" >xen/proc/kallsyms
run old xen
says 'nothing tells which'
put old/proc/stat 'cpu0 0 0 0 0 0 0 0 0'
put xen/proc/stat 'cpu0 0 0 190 810 0 0 0 0'
same 'an idle Xen guest' 100 "$(busy_ticks old xen)"
run old xen
says 'about 90% of it was idle, so it counts as idle'
put xen/proc/stat 'cpu0 0 0 950 50 0 0 0 0'
same 'a Xen guest busy with hypercalls' 1000 "$(busy_ticks old xen)"

# Function N starts at 0x100 * N, on line N + 1. The odd ones are static.
awk 'BEGIN { print "c0000000 T _stext"
	for (i = 1; i < 1024; i++) printf "c%07x %s f%d\n", 256 * i, i % 2 ? "t" : "T", i
	print "c0040000 T _etext" }' >whole
buffer raw le 256 1024 501:7 900:3
run -m whole raw
omits 'copy the map again'
omits 'no static functions'
sed '502s/c001f500/c001f50/' whole >lost-digit
run -m lost-digit raw
says 'lost-digit: 1 line among the symbols could not be read, the first at line 502'
for wrong in c002f500 c000f500; do
	sed "502s/c001f500/$wrong/" whole >wrong-digit
	run -m wrong-digit raw
	says 'wrong-digit:502: the address is out of order'
done
{ sed 1,600d whole && head -n 600 whole; } >rotated
run -m rotated raw
omits 'out of order'
sed 302,701d whole >lost-lines
run -m lost-lines raw
says 'lost-lines:301: f300 would be 100 KiB long'
grep -v ' t ' whole >globals
run -m globals raw
says 'globals has no static functions'

mkdir copied
cp raw copied/
sed 's/^c/d/' whole >copied/kallsyms
same 'a kallsyms beside a copy accepts the right map' 'f501 7, f900 3' "$(rows -m whole copied/raw)"
sed 502d whole >lost-line
refuse 1 'copied/kallsyms has f501 at _stext+0x1f500' -m lost-line copied/raw
sort -k 3 copied/kallsyms >by-name && mv by-name copied/kallsyms || exit
same 'even if it is not in order' 'f501 7, f900 3' "$(rows -m whole copied/raw)"
refuse 1 'copied/kallsyms has f501 at _stext+0x1f500' -m lost-line copied/raw

# Only bpf(2) tells where a program ends.
mkdir -p capture/start/proc
machine capture 20
rm capture/proc/profile
printf 'f9000000 t bpf_prog_0123456789abcdef_mine\t[bpf]\n' >>capture/proc/kallsyms
put capture/proc/kticks 'kticks-samples 1' 'period-ns 1000000' '0 softirq f9000900 0 swapper'
run capture
says 'Where some BPF code ends is not known'
