#!/bin/sh
# run.sh [TARGET...]: fuzzes the parsers under ASan and UBSan. By default it is a short,
# seeded pass; FUZZ_SECONDS=600 runs each for that long. Failing inputs go to FUZZ_FINDINGS.
: "${FUZZ_FINDINGS:=$PWD}"
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need clang
targets='buffer map elf snapshot records counters rules ring stream archive listing pack netlink tracepoint ethtool'
# shellcheck disable=SC2086 # a list
[ $# -gt 0 ] || set -- $targets

sh "$top/src/web/embed" >web.c
# shellcheck disable=SC2046 # a list of files
clang -std=c99 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -I"$top/src" \
	-D_XOPEN_SOURCE=700 -D_DEFAULT_SOURCE -DPACKAGE_VERSION='"0"' -o fuzzer "$tests/fuzz/targets.c" web.c \
	-Wl,--wrap=ioctl,--wrap=link_has \
	$(find "$top/src" -name '*.c' ! -path '*/src/tiny/*' ! -path '*/src/small/*' ! -path '*/src/cli/*' ! -path '*/src/commands/*') || exit 1

seed() {
	echo "$targets" | xargs mkdir
	buffer buffer/little le 4 256 3:1 64:70000 255:2
	buffer buffer/big be 0 32 8:10

	cp "$fixtures/System.map" map/kernel
	{ cat map/kernel && printf '%s\t[%s]\n' 'f8000000 t f' hook 'f8000100 d __this_module' hook 'f8002000 t p' bpf; } >map/kallsyms
	put map/ksyms 'd0800060 __insmod_m_S.text_L128 [m]' 'd0800000 __insmod_m_O/m.o_M0_V0 [m]' 'd0800080 f_Rsmp_1234abcd [m]'
	put map/load 'Sections: Size Address Align' '.text 00000080 d0800060 2**2' 'Symbols:' 'd0800000 D __insmod_m_O/m.o_M0_V0' 'd0800060 t f'
	put map/merged 'd0800060 t [m]f'
	put map/listing '00000000 T init_module' '00000010 t f' '         U printk'
	iconv -f ASCII -t UTF-16 map/kernel >map/wide

	put module.c 'void _stext(void) {} static void f(void) {} void g(void) { f(); } void _etext(void) {}'
	clang -c module.c -o elf/little.ko
	clang --target=mips-linux-gnu -c module.c -o elf/big.ko
	clang -nostdlib -static -Wl,-N,-e,g,--no-warn-rwx-segments module.c -o elf/vmlinux

	machine box 10 32:5 145:7 255:1
	cp "$fixtures/version-1.snap" snapshot/chains
	cp "$fixtures/version-2.snap" snapshot/labels
	cp "$fixtures/version-1-log/kticks-0000000001.snap" snapshot/files
	kticks save box -o snapshot/histogram
	rm box/proc/kallsyms
	kticks save --root box -o snapshot/nameless 2>err
	put records/steps 'span window' 'total 6' 'nameless vmlinux -' 'in vmlinux 0' 'fn - - - [unknown] c0001000:1 +4:2* +0:3'
	gzip -dc "$fixtures/windows/home-stutter.snap.gz" | sed '/^counter/,$!{/^\(kticks\|span\|source\|duration\)/!d;}' |
		sed '2i total 0' | awk '/^counter/ { keeps = /qdiscs|stalls|net.dev|links|proc.stat/ } keeps || !/^(counter|row|file|[|+])/' | seal >snapshot/gateway
	for name in chains labels histogram nameless gateway; do
		sed '1d; $d' snapshot/$name >records/$name
		# The length decides the version that it is read as.
		{ sed '/^total/d' records/$name && echo; } >records/$name-without-total
	done

	for file in stat interrupts softirqs net/dev net/softnet_stat modules; do
		awk -v file="proc/$file" '$1 == "file" { wanted = $3 == file } wanted && sub(/^\| /, "")' \
			"$fixtures/version-1-router.snap" >"counters/${file#*/}"
	done
	put counters/snmp 'Ip: InReceives InHdrErrors' 'Ip: 1 0' 'Ip: InReceives InHdrErrors' 'Ip: 900 800'
	put counters/cache 'entries drop table_fulls' '01 02 03' 'entries drop table_fulls' '01 f2 f3'
	put counters/sockets '1: 00000000:0035 0:0 07 0:0 0:0 0 0 0 77 2 0 5' '1: 00000000:0035 0:0 07 0:0 0:0 0 0 0 77 2 0 999'
	put listing/perf '> 60.00%  40.00% 300 softirq [e1000e] [k] e1000_clean' '20,00% 100 ip_rcv' '7.00 5.0% - f /lib/m.ko'
	put listing/graph '# Children Self CPU Command Shared Object Symbol' '40.00% 1.00% 001 a b [kernel] [k] f' ' ---f' '  |--30.00%--g' '  |  h' \
		'   --9.00%--kthread' '- 30.00% 30.00% 002 a [e1000] [k] h' '  - 99.00% g'
	put listing/stacks 'a b 1/2 [003] 1.5: 9 cpu-clock:' ' ffffffff81000000 f+0x1 ([kernel.kallsyms])' ' 7f00 g (/lib/c.so)' 'a;f_[k];g [m] 30'
	put listing/opreport '500 50.0000 vmlinux vmlinux _spin_lock' '100 7.6e-04 oprofiled oprofiled (no symbols)'
	put listing/readprofile '30 memset 0.4688' '5 *unknown*' '50 total 0.0488'
	put stream/samples 'kticks-samples 1' 'period-ns 1000' 'return-address stale' 'anchor f c0001000' \
		'0 task c0001004 c0001100 a\x20b' '1 idle c0001008 0 swapper/1' 'lost 3' \
		'seeks-holdups yes' 'holdup softirqs 0 1000 200 c0001004 0 a' 'holdup real-time 1 3000 300 0 0 b'
	put stream/refused-period 'kticks-samples 1' 'period-ns 1000' 'period-ns 1000000001'
	head -n 3 map/kernel >short.map
	long=$(printf %0120d 0).map
	cp short.map "$long"
	for form in gnu pax; do
		tar -b 1 -H $form -cf archive/$form "$long"
	done
	put pack/written 'interval 1 1' 'new span window' 'new total 28' 'new labels cpu 0 process a context irq' \
		'new in vmlinux c0001000' 'new fn 80 40 copy memset ?:28@1' 'new counter proc/stat' 'new row 0 1 2 3 4 5 6 7 8' \
		'interval 2 5' 'use 0*1 ,31 *2 ,,31 *1 ,9,,7'
	# An htb on interface 1, with 900 packets sent and 800 dropped.
	words le 22 0:88 1:36 5:1 7:4294967295 9:65544 10:6452328 11:196652 14:900 15:800 >netlink/htb
	{
		printf '%-159s\n' 'ID: 7 void * location; offset:16; size:8; enum reason; offset:28; { 2, "NOT_SPECIFIED" }'
		words le 40 0:9 1:5242880 8:44 13:4096 16:2 20:9 21:5242880
	} >tracepoint/drop
	printf '%-32s' '' rx_missed_errors RX_PAUSE_FRAMES rx_crc_errors ' ' | cut -c 25-154 >ethtool/names
	put rules/own 'mine my_* *_hook [my-nic] # a comment' 'vmlinux [ipv6]'
	words le 24 0:9 1:3670017 2:7 4:5 5:5 6:1 8:2 10:7 12:9 14:2 15:1572864 18:5 20:5 21:1048576 22:3 >ring/records
	words le 22 0:7 1:2097152 2:5 3:4 4:5 6:1 8:3 9:1572864 10:5 11:5 12:97 14:4 15:2097152 16:5 18:5 20:2 >ring/processes
}

seed
for target; do
	if [ -n "${FUZZ_SECONDS:-}" ]; then
		limit=-max_total_time=$FUZZ_SECONDS
	else
		limit=-runs=5000
	fi
	KTICKS_FUZZ=$target ./fuzzer -seed=1 "$limit" -max_len=4096 -timeout=10 \
		-artifact_prefix="$FUZZ_FINDINGS/$target-" "$target" 2>log
	holds "$target" [ $? -eq 0 ] || grep -v '^#[0-9]' log | tail -n 40
	echo "$target: $(tail -n 1 log)"
done
