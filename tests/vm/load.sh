# shellcheck shell=sh
# Inside a guest: generated packets enter at veth1, cross conntrack, and leave by dummy0.
generator=/proc/net/pktgen

become_router() {
	while read -r module; do
		case $module in
		nf_conntrack) insmod "/modules/$module.ko" enable_hooks=1 ;;
		*) insmod "/modules/$module.ko" ;;
		esac
	done </modules/order
	ip link add type veth
	ip link set veth1 address 02:00:00:00:00:01 up
	ip link set veth0 up
	ip link set dummy0 up
	ip addr add 192.0.2.1/24 dev veth1
	ip addr add 203.0.113.1/24 dev dummy0
	echo 1 >/proc/sys/net/ipv4/ip_forward
	echo 'add_device veth0' >$generator/kpktgend_0
	configure_load 'count 0' 'pkt_size 64' 'flag NO_TIMESTAMP' 'dst_mac 02:00:00:00:00:01' \
		'src_min 192.0.2.9' 'src_max 192.0.2.9' 'dst 203.0.113.9' \
		'udp_src_min 2000' 'udp_src_max 3000'
}

configure_load() {
	for setting; do
		echo "$setting" >$generator/veth0
	done
}

start_load() {
	echo start >$generator/pgctrl &
	load=$!
	sleep 1
}

stop_load() {
	echo stop >$generator/pgctrl
	wait "$load"
}

# Reading /dev/urandom spends its time in the ChaCha functions.
burn() {
	timeout "$1" dd if=/dev/urandom of=/dev/null bs=64k 2>/dev/null
	return 0
}
