#!/bin/sh
# Plain cross builds, with the command tests under qemu-user. The sampler and the fault
# injector are left out, since neither runs there.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
: "${KTICKS_SHARED:=$top/../shared}"
capture=$KTICKS_SHARED/corpus/captures/s390x-6.1.tar.xz
[ -f "$capture" ] || skip 'there is no corpus'
tar xf "$capture" && tar xf "${capture%/*}/x86_64-6.1.tar.xz"
native=$KTICKS
left_out='sampler|faults|examples'
# Only the first target runs these. With 32 bits and the other byte order, it differs the most.
slow='packing|files|morning|bad-input|losses|spans|windows|triage|limits|causes|periodic|starved'

for target in mips:mips-linux-gnu arm:arm-linux-gnueabihf s390x:s390x-linux-gnu; do
	host=${target#*:}
	need "$host-gcc" "qemu-${target%:*}"
	mkdir "$host"
	(cd "$host" && "$top/configure" --quiet --host="$host" CFLAGS='-O0 -Wextra -Wconversion -Werror' && make -s -j2 >/dev/null) || exit 1
	export QEMU_LD_PREFIX="/usr/$host"
	KTICKS=$PWD/$host/kticks KTICKS_EMULATOR=$(command -v "qemu-${target%:*}")
	find "$tests/cmd" -name '*.sh' | grep -Ev "/($left_out)\.sh" >scripts
	holds "$host: the command tests" xargs -P 2 -n 1 sh <scripts
	for name in x86_64-6.1 s390x-6.1; do
		same "$host reads $name" "$("$native" save -o - $name/before $name/after)" "$(kticks save -o - $name/before $name/after)"
	done
	left_out="$left_out|$slow"
done
