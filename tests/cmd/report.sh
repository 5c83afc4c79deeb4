#!/bin/sh
# Attribution, formats and notes. With fixtures/System.map and 4-byte buckets, bucket 16
# starts default_idle, 32 memset, 64 ip_rcv, 96 ip_forward and 255 is the last.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
map=$fixtures/System.map

counts='0:1 16:40 32:30 48:5 63:5 80:10 112:4 116:16 128:9 145:30 255:50'
# shellcheck disable=SC2086 # a list
{ buffer little le 4 256 $counts && buffer big be 4 256 $counts && buffer zero-step be 0 256 $counts; }

expect 'every rule of attribution' -m "$map" little -f tsv <<END
ticks percent function module address size shared subsystem
50 25.00 [outside-text] - - - 0 -
40 20.00 default_idle vmlinux c0001040 64 0 idle
30 15.00 memset vmlinux c0001080 64 0 copy
30 15.00 odd_two vmlinux c0001246 58 30 other
20 10.00 nf_hook_slow vmlinux c00011d0 48 0 netfilter
10 5.00 helper vmlinux c00010c0 64 0 other
10 5.00 helper vmlinux c0001140 64 0 routing
9 4.50 __do_softirq vmlinux c0001200 64 0 interrupts
1 0.50 start_here vmlinux c0001000 64 0 other
END
cp out expected
for file in big zero-step; do
	same "$file reads alike" "$(cat expected)" "$(kticks -m "$map" $file -f tsv 2>err)"
done
same 'standard input' "$(cat expected)" "$(kticks report -m "$map" - -f tsv <big 2>err)"

# A byte-swapped 256 is 65536, and the counts give no hint either.
buffer shift8 be 256 4 1:16777216
same 'shift 8' 'nf_hook_slow 16777216' "$(sed 's/c0001140/c00011bf/; s/c0001100/c00011be/; s/c0001180/c00011bd/; s/c00010c0/c00011bc/; s/c00011c0/c0001100/; /c00011b/d' "$map" >wide && rows -m wide shift8)"
buffer shift0 le 1 1024 581:2 582:3
same 'shift 0' 'odd_two 3, odd_one 2' "$(rows -m "$map" shift0)"
buffer shift5 le 32 32 18:7 14:3
same 'most bytes win, and padding is no rival' 'odd_two 7 7, nf_hook_slow 3 0' \
	"$(kticks -m "$map" shift5 -f tsv 2>err | columns function ticks shared | joined)"
buffer huge le 4 256 32:4294967295 33:4294967295
same 'sums are 64 bits' 'memset 8589934590' "$(rows -m "$map" huge)"

# shellcheck disable=SC2086 # a list
machine box 10 $counts
expect 'the table' box -n 3 <<END
Linux 6.1.0-test, /proc/profile, 4-byte buckets, 200 ticks
symbols: box/proc/kallsyms
counts: timer ticks in kernel mode, since boot or reset
busy: 80.0% of the ticks

 TICKS      %   CUM%  FUNCTION
    50   25.0   25.0  [outside-text]
    40   20.0   45.0  default_idle
    30   15.0   60.0  memset
    80   40.0  100.0  [6 more]

25% of the ticks fell outside the kernel image, most likely in modules. To see
  inside them: kticks -d 5 --source sampler
19% of the busy ticks are in buckets shared by several functions, and may belong
  to a neighbour. Boot with profile=1 to tell them apart.
END
same 'live under --root' "$(cat expected)" "$(kticks --root box -f tsv 2>err)"
holds 'notes go to standard error' grep -q 'note: 25% of' err

expect 'by module' box --by module -f tsv <<END
ticks percent function module address size shared subsystem
150 75.00 - vmlinux - - 30 -
50 25.00 - [outside-text] - - 0 -
END
same 'by subsystem' '[outside-text] 50, other 41, idle 40' \
	"$(kticks box --by subsystem -n3 -f tsv 2>err | columns subsystem ticks | joined)"
same 'percent is of all ticks' 20.00 "$(kticks box --module vmlinux -n 1 -f tsv 2>err | columns percent)"
run box --module hokk
says 'No module is called hokk; did you mean hook?'

run box -f json -n 1
says '"kernel": "6.1.0-test", "host": null, "source": "histogram", "mode": "timer"'
says '"total": 200, "busy": 160'
says '"rows": [ {"ticks": 50, "percent": 25.00, "function": "[outside-text]", "module": null,'
says '"notes": [ "25% of the ticks'

put box/proc/modules
run box
omits 'most likely in modules'
put box/proc/version 'Linux version 6.11.0 (builder)'
same 'from 6.11 the last bucket is text' 'last_function 50' "$(rows box -n 1)"
run box
omits 'missing from the table'
put box/proc/modules 'hook 4096 0 - Live 0xf8000000'
run box
says 'time in modules is missing from the table'
run -m "$map" little
says 'Linux 6.11 and later drop such ticks'
put box/proc/version 'Linux version 2.4.18 (builder)'
run box
says 'This kernel has no sampler'

machine calm 10 64:500
run calm
same 'no note when nothing matters' '   500  100.0  100.0  ip_rcv' "$(tail -n 1 out)"
machine few 10 160:9 16:20
run few
says 'Too few ticks (29)'
says '_raw_spin_unlock_irqrestore is where interrupts are switched back on'
machine none 10
run none
says 'No ticks were counted'

put calm/proc/cmdline 'quiet profile=schedule,2'
run calm
says '500 scheduler calls'
put calm/sys/kernel/profiling 3
run calm
says 'sleep time'
put calm/sys/kernel/profiling 4
run calm
says "VM exits are counted at the guest's addresses"

sed "s/ip_rcv/$(printf '%0200d' 0 | tr 0 x)/" "$map" >long.map
cp calm/proc/profile calm.raw
run -m long.map calm.raw
holds 'a long name fits 80 columns' awk 'length > 80 { exit 1 }' out
same 'and is whole in TSV' 204 "$(rows -m long.map calm.raw | awk '{ print length }')"
