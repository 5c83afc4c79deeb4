#!/bin/sh
# The text for a forum has the verdict and the machine, and nothing that tells whose it is.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenes.sh
. "$tests/scenes.sh"

# plant HOST LINE... saves a download of 10 Mbit/s over a card whose name has its MAC address.
plant() {
	scene 16:2000
	put old/proc/net/dev 'enx00c0ca123456: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0' 'lan: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0'
	put new/proc/net/dev 'enx00c0ca123456: 12500000 8333 0 0 0 0 0 0 264000 4000 0 0 0 0 0 0' \
		'lan: 264000 4000 0 0 0 0 0 0 12500000 8333 0 0 0 0 0 0'
	for end in old new; do
		put $end/proc/version "Linux version 2.6.32.27-$1 (root@$1) #1"
		put $end/proc/sys/kernel/hostname "$1"
	done
	put new/etc/openwrt_release "DISTRIB_DESCRIPTION='OpenWrt 18.06.2 r7676-cddd7b4c77'"
	put new/tmp/sysinfo/model 'Acme AC750 v2'
	process 70 "$(echo "$1-sync" | cut -c 1-15)" 300 0
	shift
	kticks save old new -o - 2>err | { cat && printf '%s\n' "$@"; } | seal >w.snap
}

# hides SECRET: the usual screen has it, and the post does not.
hides() {
	run triage w.snap -n 0
	says "$1"
	run triage w.snap -f post
	omits "$1"
}

shaper='row lan/ffffffff 8333 50 0 12500000 | cake 3 12500 1300000 1'
for address in 203.0.113.7 100.64.3.9 172.32.0.1 2001:0db8:0000:0000:0211:22ff:fe33:4455 2001:db8::7; do
	plant smiths-attic-router 'counter qdiscs' "$shaper" 'counter flows' "row 1 10000000 | $address"
	hides $address
	says '[hidden] takes'
done
hides smiths-attic
hides 00c0ca123456
says 'firmware: OpenWrt 18.06.2 r7676-cddd7b4c77 board: Acme AC750 v2 Linux 2.6.32.27-[host],'
says 'because cake on lan is set to 10.4 Mbit/s'
says 'INTERFACE'
holds 'a forum shows it as it is' not grep -Ev '^(    .*)?$' out

for address in 192.168.1.7 10.1.2.3 172.31.0.9; do
	plant OpenWrt 'counter qdiscs' "$shaper" 'counter flows' "row 1 10000000 | $address"
	run triage w.snap -f post
	says "$address takes"
done
says 'firmware: OpenWrt 18.06.2'

plant gw 'counter links' 'row lan 0 | up - - 1500 DEVTYPE=wlan - DRIVER=ath9k 0 0 - - 0 0' 'counter stations' \
	'row lan/02:11:22:33:44:55 264000 12500000 8333 0 0 0 9000000 0 | 130 130 71 0'
hides 02:11:22
hides gw-sync

printf 'a;ieee80211_rx_napi 50\na;core::fmt::write 20\na;wg0.203.0.113.5 9\n' >stacks
run stacks -f post
says 'ieee80211_rx_napi'
says 'core::fmt::write'
omits 113.5
run stacks --process 203.0.113.5 -f post
omits 113.5
run triage "$fixtures/guide/night" -f post
omits '[hidden]'
for request in 'compare stacks stacks' 'modules w.snap' 'annotate memset old' "$fixtures/guide/night --timeline"; do
	# shellcheck disable=SC2086 # several words
	run $request -f post
	same "$last" '0, kticks' "$status, $(awk 'NR == 1 { print $1 }' out)"
done

for address in 80123456 ffffffffc0a01234; do
	plant gw 'counter stalls' "row 1 200 0 | softirqs 0 2 2000 $address phy [unknown] -"
	hides $address
	says 'CPU0 stalls for 200 ms'
done
