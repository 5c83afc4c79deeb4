#!/bin/sh
# run.sh DIR: boots each x86 kernel image in DIR with the i486 rescue build, which gets
# 4 MB of address space and no /sys or /tmp. A kernel without /proc/kallsyms needs its map
# beside it: System.map-X for vmlinuz-X, or else System.map.
kernels=$(cd "${1:?name a folder of kernels: make check-old-kernels KERNELS=DIR}" && pwd) || exit 1
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
PATH=$PATH:/usr/sbin:/sbin
need qemu-system-i386 i686-linux-gnu-gcc mke2fs debugfs cpio timeout

mkdir -p root/bin root/boot root/proc root/dev
"$top/contrib/build-rescue" i486 root/bin/kticks || exit 1
i686-linux-gnu-gcc -specs /usr/lib/i386-linux-musl/musl-gcc.specs -march=i486 -static -no-pie -Os \
	-o root/init "$tests/old-kernels/init.c" || exit 1

make_images() {
	rm -f root/boot/System.map ext2
	name=$(basename "$1")
	for map in "$(dirname "$1")/System.map" "$(dirname "$1")/System.map-${name#*-}"; do
		[ ! -f "$map" ] || cp "$map" root/boot/System.map
	done
	(cd root && find . | cpio --quiet -o -H newc | gzip -1) >cpio.gz
	mke2fs -q -t ext2 -r 0 -b 1024 -d root ext2 4000 >/dev/null 2>&1
	printf 'cd dev\nmknod console c 5 1\n' | debugfs -w ext2 >/dev/null 2>&1
	gzip -1f ext2
}

# boot KERNEL CPU IMAGE succeeds if init started and the CPU suited the kernel. One that was
# built for a later CPU halts at once, or hits an invalid opcode of its own later on.
boot() {
	case $2 in
	qemu64) emulator=qemu-system-x86_64 ;;
	*) emulator=qemu-system-i386 ;;
	esac
	: >console
	timeout 200 $emulator -accel tcg -cpu "$2" -m 128 -nic none -display none -no-reboot \
		-serial file:console -kernel "$1" -initrd "$3.gz" \
		-append 'console=ttyS0 profile=2 panic=1 root=/dev/ram0 rw init=/init' &
	for _ in $(seq 15); do
		if grep -q @started console || ! kill -0 $! 2>/dev/null; then
			break
		fi
		sleep 1
	done
	grep -q @started console || kill $! 2>/dev/null
	wait $!
	grep -q @started console && ! grep -q 'invalid opcode: 0000' console
}

output_of() {
	tr -d '\r' <console | sed -n "/^@begin $1\$/,/^@end $1 /p" | sed '1d; $d; /^$/d; /^kticks: note/d; /^\[ *[0-9]*\./d'
}

status_of() {
	tr -d '\r' <console | sed -n "s/^@end $1 //p"
}

check_results() {
	for step in check report window save command delta watch log timeline modules compare triage readprofile reset; do
		same "$1: $step" 0 "$(status_of $step)"
		[ "$(status_of $step)" = 0 ] || output_of $step
	done
	for step in report window command delta watch timeline modules; do
		holds "$1: $step has ticks" [ "$(output_of $step | total)" -gt 20 ]
	done
	same "$1: unmounted" 1 "$(output_of unmounted | grep -c '/proc is not mounted')"
	holds "$1: delta holds the command's window" [ "$(output_of delta | total)" -ge "$(output_of command | total)" ]
	holds "$1: reset" [ "$(output_of after-reset | total)" -lt $(($(output_of delta | total) / 2)) ]
	same "$1: the console's copy of a snapshot reads here" "$(output_of delta)" "$(output_of snapshot | kticks - -f tsv 2>err)"
	output_of check | head -n 1
	output_of command | columns ticks function | head -n 3
	echo "sampler: exit $(status_of sampler), $(output_of sampler | sed -n '/^kticks:/p; 2p' | cut -f 1,3)"
}

find "$kernels" -type f | sort >candidates
while read -r kernel <&3; do
	[ "$(dd if="$kernel" bs=2 skip=257 count=2 2>/dev/null | tr -d '\0')" = HdrS ] || continue
	make_images "$kernel"
	booted=
	for way in '486 ext2' '486 cpio' 'qemu32 ext2' 'qemu32 cpio' 'qemu64 cpio'; do
		# shellcheck disable=SC2086 # two words
		boot "$kernel" $way </dev/null && booted=$way && break
	done
	echo "== $kernel: ${booted:-did not boot}"
	holds "$kernel ran to the end" grep -q @finished console || tail console
	check_results "$(basename "$kernel")"
done 3<candidates
