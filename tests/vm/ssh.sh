#!/bin/sh
# kticks-ssh against real Dropbear and BusyBox, in a network namespace that has nothing else.
[ -n "${KTICKS_ALONE:-}" ] || ! unshare -rn true || KTICKS_ALONE=1 exec unshare -rn "$0"
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/vm/guest.sh
. "$top/tests/vm/guest.sh"
need dropbear ssh ssh-keygen ip musl-gcc
[ -n "${KTICKS_ALONE:-}" ] || skip 'it cannot make a network namespace'
export XDG_CACHE_HOME="$PWD/cache" KTICKS
ip link set lo up

prepare_guest 6.1
rm image/bin/kticks image/modules/*
add_module e1000
export KTICKS_OPENWRT=0123456789abcdef0123456789abcdef
build_modules
rm image/modules/kticks*
add_program "$(command -v dropbear)"
ssh-keygen -q -t ed25519 -N '' -f key
put image/etc/passwd 'root:x:0:0::/root:/bin/sh'
put image/root/.ssh/authorized_keys "$(cat key.pub)"
mkdir image/etc/dropbear
put image/usr/lib/opkg/status 'Package: kernel' "Version: 6.1.0~$KTICKS_OPENWRT-r1"
put config 'Host router' 'HostName 127.0.0.1' 'Port 2222' 'User root' "IdentityFile $PWD/key" \
	"UserKnownHostsFile $PWD/known" 'StrictHostKeyChecking accept-new' 'BatchMode yes'

GUEST_MACHINE='-smp 1' GUEST_CARD='-nic user,model=e1000,restrict=on,hostfwd=tcp:127.0.0.1:2222-:22' boot_guest ssh '' >booted &
guest=$!
there() {
	ssh -F config -o ConnectTimeout=5 router "$@" 2>/dev/null
}
for _ in $(seq 100); do
	there true && break
	sleep 1
done

over_ssh() {
	"$top/contrib/kticks-ssh" -F config "$@" >out 2>err
	last="kticks-ssh $*"
	same "$last leaves nothing" '' "$(there 'ls /tmp; grep kticks /proc/modules')"
}
over_ssh router triage -d 3 -f json
says '"source": "sampler"'
says '"process": "yes"'
over_ssh --module built/kticks.ko router triage -d 3 --source kmod -f json
says '"source": "kmod"'

release=$(there uname -r)
LC_ALL=C sed "s/vermagic=6/vermagic=5/" built/kticks.ko >other-release.ko
over_ssh --module other-release.ko router
says "was not loaded: its release is '5${release#6}'"
for sum in ffffffffffffffffffffffffffffffff ''; do
	LC_ALL=C sed "s/kticks_openwrt=$KTICKS_OPENWRT/kticks_openwrt=$sum/" built/kticks.ko >other-configuration.ko
	over_ssh --module other-configuration.ko router
	says "was not loaded: its OpenWrt configuration is '${sum:-none}'"
done
# This one passes the kernel's check, as any does on OpenWrt, and is left to its own.
LC_ALL=C sed "s/$release\\x00/5${release#6}\\x00/" built/kticks.ko | there 'cat >/k.ko; insmod /k.ko; ls /proc/kticks' >out
same 'the module refuses another release' '' "$(cat out)"

there touch /tmp/end
wait $guest || { cat booted && exit 1; }
holds 'and says why' grep -q 'kticks: built for Linux' results/messages
