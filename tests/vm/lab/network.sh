# shellcheck shell=sh
# Inside a guest. Each case of the lab gets a network of its own:
#
#   [home] h0 --- lan [router] wan --- f0 [far]
#
# The router sends 198.51.100.0/24 and 2001:db8:f::/64 to far, which throws them away.
target=198.51.100.7
# shellcheck disable=SC2034 # for cases.sh
target6=2001:db8:f::7

# BusyBox would run its own. In a longer name, ip would look for a subcommand.
ip() { /bin/IP "$@"; }
tc() { /bin/traffic-control "$@"; }
at() { place=$1 && shift && nsenter -n"/run/netns/$place" "$@"; }

lay_out_network() {
	ip -batch - <<-END
		netns add home
		netns add far
		link add lan address 02:00:00:00:00:01 type veth peer name h0 netns home
		link add wan type veth peer name f0 address 02:00:00:00:00:02 netns far
		address add 10.1.0.1/24 dev lan
		address add 2001:db8:1::1/64 dev lan nodad
		address add 10.2.0.1/16 dev wan
		address add 2001:db8:2::1/64 dev wan nodad
		neighbour add 2001:db8:2::2 lladdr 02:00:00:00:00:02 dev wan
		link set lo up
		link set lan up
		link set wan up
		route add 198.51.100.0/24 via 10.2.0.2
		route add 2001:db8:f::/64 via 2001:db8:2::2
	END
	ip -n home -batch - <<-END
		address add 10.1.0.2/24 dev h0
		address add 2001:db8:1::2/64 dev h0 nodad
		link set h0 up
		neighbour add 10.1.0.1 lladdr 02:00:00:00:00:01 dev h0
		neighbour add 2001:db8:1::1 lladdr 02:00:00:00:00:01 dev h0
		route add default via 10.1.0.1
		route add 2001:db8:f::/64 via 2001:db8:1::1
	END
	ip -n far -batch - <<-END
		address add 10.2.0.2/16 dev f0
		address add 2001:db8:2::2/64 dev f0 nodad
		link set f0 up
		route add default via 10.2.0.1
		route add blackhole 198.51.100.0/24
		route add blackhole 2001:db8:f::/64
	END
	echo 1 >/proc/sys/net/ipv4/ip_forward
	echo 1 >/proc/sys/net/ipv6/conf/all/forwarding
}

# send ADDRESS RATE_SCALE BYTES [PORTS [HOSTS]] from home, on CPU 0. The packets may not be fragmented.
send() {
	at home taskset 1 lab-load send "$1" "$2" "$3" "${4:-1}" "${5:-1}" &
}

# flood BYTES [SETTING...] from home, as fast as CPU 0 can.
flood() {
	bytes=$1
	shift
	# shellcheck disable=SC2016 # for the inner shell
	at home sh -c 'cd /proc/net/pktgen && echo "add_device h0" >kpktgend_0 && for setting; do echo "$setting" >h0; done &&
		echo start >pgctrl' - 'count 0' "pkt_size $bytes" 'flag NO_TIMESTAMP' 'dst_mac 02:00:00:00:00:01' \
		'src_min 10.1.0.2' 'src_max 10.1.0.2' "dst $target" "$@" &
}

# program NAME JOB... runs a job of lab-load on CPU 1, under that name.
program() {
	cp /bin/lab-load "/tmp/$1"
	name=$1
	shift
	taskset 2 "/tmp/$name" "$@" &
}

# firewall reads the rules of the forward chain.
firewall() {
	{ echo 'table inet lab { chain through { type filter hook forward priority 0;' && cat && echo '}; }'; } | nft -f -
}

masquerade() {
	echo 'table ip nat { chain leaving { type nat hook postrouting priority 100; oif wan masquerade; }; }' | nft -f -
}
