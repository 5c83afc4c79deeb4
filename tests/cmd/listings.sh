#!/bin/sh
# Other profilers' tables, as people paste them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

listed() {
	kticks "$1" -f tsv 2>err | columns function module ticks | joined
}

first_finding() {
	kticks triage "$1" -f tsv 2>err | columns id | head -n 1
}

cat >mail <<'END'
On Tuesday someone wrote:
> It drops 50% of 2 streams. About 30% cpu [sic] is left.
> root@gw:~# perf top
> Samples: 12K of event 'cycles', Event count (approx.): 99
> Overhead  Shared Object   Symbol
>   45.50%  [nf_tables]     [k] nft_do_chain
>   20.25%  [kernel]        [k] fib_table_lookup
>    4.00%  libc-2.36.so    [.] __memmove_avx
>    1,25%  [kernel.kallsyms]
> [k] memcpy
>    1.00%  [kernel]        [k] 0xffffffff81000010
> root@gw:~#
END
shares='nft_do_chain nf_tables 4550, [unlisted] [unlisted] 2800, fib_table_lookup vmlinux 2025, __memmove_avx libc-2.36.so 400, memcpy vmlinux 125, [unknown] vmlinux 100'
same 'perf top, in a mail' "$shares" "$(listed mail)"
awk '{ printf "%s\r\n\r\n", $0 }' mail | sed "s/45.50%/$(printf '\033')[31m&$(printf '\033')[m/" >terminal
same 'from a terminal' "$shares" "$(listed terminal)"
same 'by subsystem' 'netfilter 45.50, [unlisted] 28.00, routing 20.25, user-space 4.00, copy 1.25, other 1.00' \
	"$(kticks mail --by subsystem -f tsv 2>err | columns subsystem percent | joined)"
same 'triage' netfilter "$(first_finding mail)"
run triage mail
says 'the machine is taken to be loaded'
kticks save -o mail.snap mail 2>err
same 'a snapshot of it' "$shares" "$(listed mail.snap)"
refuse 2 'would overwrite the input' save mail -o mail

put children '# Children      Self  Command  Shared Object      Symbol' \
	'+   90.00%     2.00%  swapper  [kernel.kallsyms]  [k] net_rx_action' \
	'-   88.00%    60.00%  swapper  [kernel.kallsyms]  [k] ip_rcv' '      - 8.00% ip_forward' '         - 3.00% ip_output' \
	'+   28.00%    28.00%  my prog  [kernel.kallsyms]  [k] ip_rcv'
same 'its own share, without the callees' 'ip_rcv vmlinux 8800, ip_forward vmlinux 500, ip_output vmlinux 300, [unlisted] [unlisted] 200, net_rx_action vmlinux 200' "$(listed children)"
run compare mail children -f json --fail-above share=50
says '"change": 88.00, "significant": null'
same 'a limit holds the bare change' 3 "$status"
run compare mail children
omits 'sampling noise'

put counted '  60.00%   300  ksoftirqd/0  [e1000e]  [k] e1000_clean' '  20.00%   100  ksoftirqd/0  vmlinux  [k] ip_rcv'
same 'perf report -n' 'e1000_clean e1000e 300, [unlisted] [unlisted] 100, ip_rcv vmlinux 100' "$(listed counted)"
put old '   samples  pcnt function       DSO' '   750.00 75.0% ipt_do_table   /lib/modules/2.6.35/ip_tables.ko' '   250.00 - 25.0% : read_hpet'
same 'the first perf top' 'ipt_do_table ip_tables 750, read_hpet vmlinux 250' "$(listed old)"

put oprofile 'CPU: P4, speed 2400 MHz (estimated)' 'samples  %        image name   app name     symbol name' \
	'500      50.0000  vmlinux      vmlinux      _spin_lock' '250      25.0000  e1000.ko     e1000        e1000_intr' \
	'100      10.0000  oprofiled    oprofiled    (no symbols)'
same 'opreport' '_spin_lock vmlinux 500, e1000_intr e1000 250, [unlisted] [unlisted] 150, [unknown] oprofiled 100' "$(listed oprofile)"
same 'and its triage' locks "$(first_finding oprofile)"

machine box 10 32:30 64:20 255:5
kticks readprofile --root box >whole
kticks readprofile --root box -v >verbose
for listing in whole verbose; do
	same "readprofile, $listing" 'memset vmlinux 30, ip_rcv vmlinux 20, [outside-text] - 5' "$(listed $listing)"
done
sort -nr whole | head -n 2 >sorted
same 'its top' 'memset vmlinux 30, [unlisted] [unlisted] 20' "$(listed sorted)"

for listing in mail oprofile whole sorted; do
	{ cat $listing && echo 'And with the patch:' && cat $listing; } >both
	same "only the first of two: $listing" "$(listed $listing)" "$(listed both)"
	holds 'with a note' grep -q 'Another listing starts at line' err
done

put application '  70.00%  openvpn  [.] encrypt' '  10.00%  [kernel]  [k] tun_get_user'
same 'user space' not-kernel "$(first_finding application)"
put prose 'We lose 5% packets' '10 routers 2.5'
refuse 1 'is not a profile' prose

totals() {
	kticks "$@" -f tsv 2>err | columns function ticks total | joined
}

# One profile in each way that perf can draw it: of 40% in the lock, 30 come through xmit and 10 through wake.
heading='    40.00%  ksoftirqd/0  [kernel.kallsyms]  [k] _raw_spin_lock'
callees='[unlisted] 6000 6000, _raw_spin_lock 4000 4000, net_rx_action 0 4000, wake 0 1000, xmit 0 3000'
for shares in '30.00 10.00' '75.00 25.00'; do
	put graph "$heading" '    |' '    ---_raw_spin_lock' '       |' "       |--${shares% *}%--xmit" '       |          net_rx_action' \
		"        --${shares#* }%--wake" '                  net_rx_action'
	same "callees first, with $shares" "$callees" "$(totals graph)"
	put graph "$heading" '    |' '    ---net_rx_action' '       |' "       |--${shares% *}%--xmit" '       |          _raw_spin_lock' \
		"        --${shares#* }%--wake" '                  _raw_spin_lock'
	same "callers first, with $shares" "$callees" "$(totals graph)"
done
put graph "-$heading" '   - _raw_spin_lock' '      - 75.00% xmit' '           net_rx_action' '      - 25.00% wake' '           net_rx_action'
same 'on the screen' "$callees" "$(totals graph)"
put graph '  40.00%  0.00%  ksoftirqd/0  [kernel.kallsyms]  [k] net_rx_action' '    ---net_rx_action' '       |--30.00%--xmit' \
	'       |          _raw_spin_lock' '        --10.00%--wake' '                  _raw_spin_lock' \
	'  30.00%  0.00%  ksoftirqd/0  [kernel.kallsyms]  [k] xmit' '    ---xmit' '       _raw_spin_lock'
same 'Children, with no Self at all' "$callees" "$(totals graph)"
run triage graph
says '1. Lock contention in xmit: 40% of busy time'
omits '--callers'

put labelled '# Overhead  Samples  CPU  Pid:Command  Shared Object  Symbol' '  60.00%  600  001  70:my prog  [kernel.kallsyms]  [k] memcpy' \
	'  40.00%  400  012  71:confd  [e1000]  [k] e1000_clean'
same 'a CPU is a label' '1 600, 12 400' "$(kticks labelled --by cpu -f tsv 2>err | columns cpu ticks | joined)"
same 'and so is a command' 'my prog 600, confd 400' "$(kticks labelled --by process -f tsv 2>err | columns process ticks | joined)"

put folded 'confd;main;do_syscall_64_[k];memcpy_[k] 30' 'confd;main;do_syscall_64_[k] 10'
same 'folded stacks' 'memcpy 30 30, do_syscall_64 10 40, main 0 40' "$(totals folded)"
kticks "$top/contrib/sample.snap" -o own.folded 2>err
same 'and those that kticks writes' "$(rows "$top/contrib/sample.snap" -n 5)" "$(rows own.folded -n 5)"
put script 'my prog  70/71 [001] 10.01: 250000 cpu-clock:' '	ffffffff81400010 memcpy+0x10 ([kernel.kallsyms])' \
	'	ffffffffc0001000 hook+0x4 (/lib/modules/6.1/my_hook.ko)' '	7f0000001000 write+0x4 (/lib/libc.so.6)' '' \
	'confd 72 [000] 10.02: 250000 cpu-clock: ffffffff81400010 memcpy+0x10 ([kernel.kallsyms])'
same 'perf script' 'memcpy 2 2, hook 0 1' "$(totals script)"
same 'with its modules' 'vmlinux 2 2, my_hook 0 1' "$(kticks script --by module -f tsv 2>err | columns module ticks total | joined)"
same 'and its processes' 'confd 1, my prog 1' "$(kticks script --by process -f tsv 2>err | columns process ticks | joined)"
