# shellcheck shell=sh
# Boots Debian's kernels under QEMU, with no network card. Source it after lib.sh.
: "${GUEST_KERNELS:=$top/.cache/kernels}"
# The long tests run on these. Those of what differs between kernels always run on both.
: "${GUEST_SERIES:=6.1 6.12}"

# shellcheck source=tests/vm/modules.sh
. "$top/tests/vm/modules.sh"
need qemu-system-x86_64 busybox cpio modinfo timeout
[ -f "$GUEST_KERNELS/6.12/package" ] || skip "no kernels; run tests/vm/fetch-kernels $GUEST_KERNELS"

# add_program PATH copies a program into the guest, with the libraries that it needs.
add_program() {
	cp "$1" "image/bin/${2:-}"
	ldd "$1" 2>/dev/null | grep -o '/[^ ]*' | while read -r library; do
		mkdir -p "image$(dirname "$library")"
		cp "$library" "image$library"
	done
}

# Modules are listed in /modules/order, each after those that it needs.
add_module() (
	file=$(find "$tree" -name "$1.ko*" -o -name "$(echo "$1" | tr _ -).ko*" | head -n 1)
	[ -n "$file" ] && [ ! -e "image/modules/$1.ko" ] || exit 0
	case $file in
	*.xz) xz -dc "$file" ;;
	*) cat "$file" ;;
	esac >"image/modules/$1.ko"
	for needed in $(modinfo -F depends "image/modules/$1.ko" | tr ,- ' _'); do
		add_module "$needed"
	done
	echo "$1" >>image/modules/order
)

# build_modules [MORE...] also builds those of tests/vm.
# Debian's headers name /usr/src, so their Makefile is bypassed for the common one.
build_modules() {
	lay_out_modules
	for more; do
		cp "$tests/vm/$more.c" built/
		echo "obj-m += $more.o" >>built/Kbuild
	done
	headers=$(echo "$tree"/usr/src/linux-headers-*-amd64)
	MAKEFLAGS='' make -s -C "$headers" -f "$tree"/usr/src/linux-headers-*-common/Makefile \
		M="$PWD/built" CONFIG_DEBUG_INFO_BTF_MODULES= modules >built/log 2>&1 ||
		{ cat built/log; exit 1; }
	cp built/*.ko image/modules/
}

# prepare_guest SERIES lays out ./image, which the caller may add to.
prepare_guest() {
	tree=$(cd "$GUEST_KERNELS/$1" && pwd)
	rm -rf image
	mkdir -p image/bin image/modules image/proc image/sys image/dev image/tmp image/results
	add_program "$(command -v busybox)"
	add_program "$KTICKS" kticks
	cp "$top/tests/vm/init" "$top/tests/vm/load.sh" image/
	for module in crc32c_generic nf_conntrack veth dummy pktgen iptable_filter; do
		add_module "$module"
	done
}

is_stuck() {
	grep -Eqs 'soft lockup.* stuck for ([6-9][0-9]|[0-9]{3})s' console
}

# emulate KERNEL_ARGUMENTS
emulate() {
	rm -f console results.base64
	# shellcheck disable=SC2086 # a list of arguments
	timeout "${GUEST_SECONDS:-400}" qemu-system-x86_64 -accel tcg ${GUEST_MACHINE:--smp 2} ${GUEST_CARD:--nic none} -m 512 \
		-display none -no-reboot -serial file:console -serial file:results.base64 \
		-kernel "$tree"/boot/vmlinuz-* -initrd initrd -append "console=ttyS0 quiet panic=-1 $1" &
	emulator=$!
	while sleep 5 >/dev/null 2>&1; do
		! is_stuck || kill $emulator
	done &
	watchdog=$!
	wait $emulator
	kill $watchdog
}

# boot_guest JOB KERNEL_ARGUMENTS runs tests/vm/jobs/JOB, and brings back ./results. If
# there is a ./rescue, the guest has that too, as /kticks. GUEST_MACHINE replaces its two CPUs,
# and GUEST_CARD gives it a network.
boot_guest() {
	cp "$top/tests/vm/jobs/$1" image/job
	(cd image && find . | cpio --quiet -o -H newc | gzip -1) >initrd
	[ ! -f rescue ] || "$top/contrib/add-to-initramfs" rescue initrd initrd
	rm -rf results
	emulate "$2"
	# Switching a tracepoint on patches the kernel's code by way of a breakpoint. If QEMU keeps that in
	# another CPU's translation, Linux retries it for ever. A fault of ours would come again.
	if is_stuck; then
		grep -m 1 'soft lockup' console
		emulate "$2"
	fi
	tr -d '\r' <results.base64 | base64 -d | tar xzm
	holds "the guest finished $1" [ -e results/finished ] || { tail -n 30 console results/log; exit 1; }
	[ -z "${GUEST_RESULTS:-}" ] || cp -r results "$GUEST_RESULTS/$1-$(basename "$tree")"
}

# The hottest function that is not idle.
top_function() {
	columns subsystem function | awk '$1 != "idle" { print $2; exit }'
}
