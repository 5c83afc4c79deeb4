#!/bin/sh
# Subsystem rules, and annotate without an ELF file.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

subsystems() {
	kticks "$@" -f tsv 2>err | columns subsystem | joined
}

machine box 10 64:9 80:8 48:7
put box/proc/modules
address=0
mkdir box/proc/mprof
for module in nf_conntrack:6 e1000e:5 oddnic:4 linked:3 mystery:2 ipv6:1; do
	address=$((address + 1))
	echo "${module%:*} 4096 0 - Live 0xf80${address}0000" >>box/proc/modules
	printf 'f80%d0000 t ip6_forward\t[%s]\n' $address "${module%:*}" >>box/proc/kallsyms
	words le 1 "0:${module#*:}" >"box/proc/mprof/${module%:*}_profile"
done
put box/sys/class/net/eth0/device/uevent DRIVER=oddnic
mkdir -p box/sys/class/net/eth1/device/driver
ln -s ../../module/linked box/sys/class/net/eth1/device/driver/module
builtin='routing, routing, other, netfilter, driver, driver, driver, mystery, routing'
same 'names, neighbours, modules and sysfs' "$builtin" "$(subsystems box)"
cp -r box idler && sed 's/ip6_forward\(.\[mystery\)/acpi_processor_idle\1/' box/proc/kallsyms >idler/proc/kallsyms || exit
same 'idle in a module' idle "$(subsystems idler --module mystery)"
kticks save -o box.snap box
same 'a snapshot keeps them' "$builtin" "$(subsystems box.snap)"

printf '\357\273\277# ours\r\n\r\nmine  hel*r [myst*]  # a comment\r\ninput *_rcv\r\n' >rules
own='input, mine, mine, netfilter, driver, driver, driver, mine, routing'
same 'our own rules' "$own" "$(subsystems box --rules rules)"
same 'over a snapshot too' "$own" "$(subsystems box.snap --rules rules)"
put rules 'mine helper' 'lonely'
refuse 1 'rules:2: expected a subsystem and then patterns' box --rules rules

# Names from arch/arm, arch/arm64 and arch/mips, with the work of the file that each is in.
for case in gemini_idle/idle omap3_pm_idle/idle r4k_wait_irqoff/idle __pi_copy_page/copy __strnlen_user_asm/copy \
	l2_inv_pa_range/dma v7_dma_inv_range/dma pmull_gcm_encrypt/crypto hchacha_block_neon/crypto; do
	put listing "50 ${case%/*} 0.1" '50 total 0.1'
	same "${case%/*}" "${case#*/}" "$(subsystems listing)"
done

rm -r box
machine box 10 112:1 116:3 120:4 32:2 208:5
expect 'by offset, padding included' annotate nf_hook_slow box -f tsv <<END
ticks percent function module offset address shared source instruction
1 12.50 nf_hook_slow vmlinux -16 c00011c0 0 - -
3 37.50 nf_hook_slow vmlinux 0 c00011d0 0 - -
4 50.00 nf_hook_slow vmlinux 16 c00011e0 0 - -
END
run annotate nf_hook_slow box -n 2
says 'nf_hook_slow at c00011d0, 48 bytes: 8 ticks, 53.3% of all TICKS % OFFSET 3 37.5 +0x0 4 50.0 +0x10'
same 'by an alias' 'memset 2' "$(rows annotate __memset box)"
same 'without its suffix' 'tcp_ack.isra.0 5' "$(rows annotate tcp_ack box)"
run annotate ip_forward box
says 'ip_forward has no ticks'
refuse 1 'did you mean ip_forward?' annotate ip_forwrad box
kticks save -o box.snap box
refuse 1 'missing.ko: cannot open' annotate memset box.snap -m missing.ko
refuse 1 'a snapshot knows only the functions that had ticks); did you mean memset?' annotate memste box.snap
