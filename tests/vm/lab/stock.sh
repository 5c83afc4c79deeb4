# shellcheck shell=sh
# Inside a guest: from here on kticks sees what it would on stock OpenWrt, with kticks.ko loaded.
kticks() {
	mkdir -p /run/net
	cp /proc/kallsyms /run/kallsyms
	umount /sys/kernel/tracing
	echo 2 >/proc/sys/kernel/kptr_restrict
	# A file that is empty counts as missing. The mounts must be on kticks' own /proc/net.
	: >/run/empty
	# shellcheck disable=SC2016 # for the inner shell
	sh -c 'for file in snmp netstat softnet_stat; do mount --bind /run/empty /proc/$$/net/$file; done; exec kticks "$@" --source kmod' - "$@"
}
