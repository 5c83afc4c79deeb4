# shellcheck shell=sh source=tests/vm/lab/network.sh
# The cases of the lab. The line above each gives a pattern for its first alarm, as "ID: TITLE:
# EVIDENCE", or says "calm". The patterns are model-labelled, from what each case plants.
. /lab/network.sh

# expect: calm
case_idle() { :; }

# expect: calm
case_light_ipv6() { send $target6 300 400 10; }

# expect: calm
case_shaper_at_work() {
	tc qdisc add dev wan root tbf rate 2880kbit burst 32k limit 16k
	send $target 300 1200
}

# expect: calm
case_firewall_at_work() {
	masquerade
	echo 'udp dport 2001 drop' | firewall
	send $target 400 100 50
}

# expect: calm
case_local_server() {
	program dnsd receive 0
	send 10.1.0.1 300 80
}

# expect: firewall
case_firewall_rule() {
	echo 'udp dport 2000 drop' | firewall
	send $target 500 100 2
}

# expect: no route
case_no_route() {
	ip route del 198.51.100.0/24
	send $target 400 100
}

# expect: loop
case_routing_loop() {
	ip -n far route del 198.51.100.0/24
	at far sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'
	at home sh -c 'echo 9 >/proc/sys/net/ipv4/ip_default_ttl'
	send $target 100 100
}

# expect: netem.*wan|wan.*netem
case_forgotten_netem() {
	tc qdisc add dev wan root netem loss 8%
	send $target 500 200
}

# expect: wan.*(delay| ms)
case_bloated_queue() {
	tc qdisc add dev wan root tbf rate 1mbit burst 16k limit 50m
	at home sh -c 'echo 16000000 >/proc/sys/net/core/wmem_default' 2>/dev/null
	send $target 200 1200
}

# expect: reverse.path|rp_filter
case_reverse_path() {
	ip -n home address add 172.16.0.2/32 dev h0
	ip -n home route add $target via 10.1.0.1 src 172.16.0.2
	echo 1 >/proc/sys/net/ipv4/conf/lan/rp_filter
	send $target 400 100
}

# expect: forward
case_forwarding_off() {
	echo 0 >/proc/sys/net/ipv4/ip_forward
	send $target 400 100
}

# expect: mtu
case_ipv6_too_big() {
	ip link set wan mtu 1280
	send $target6 400 1400
}

# expect: neighbour
case_dead_gateway() {
	ip route replace 198.51.100.0/24 via 10.2.9.9
	send $target 600 1200
}

# expect: listen
case_deaf_server() {
	program webd listen
	at home taskset 1 lab-load connect 10.1.0.1 &
}

# expect: wan.*(carrier|down)
case_flapping_link() {
	while :; do
		echo 'link set f0 down' && sleep 0.5
		echo 'link set f0 up' && sleep 0.5
	done | ip -n far -batch - &
}

# expect: short-lived.*(probe|watchd)
case_fork_storm() {
	cp /bin/lab-load /tmp/probe
	program watchd spawn /tmp/probe
}

# expect: transcoder
case_user_hog() {
	program transcoder spin
	send $target 300 100
}

# expect: softirq-no-traffic.*TASKLET
case_spinning_tasklet() { taskset 2 insmod /modules/kticks_pulse.ko busy_us=800; }

# expect: irqs-off
case_interrupts_off() {
	insmod /modules/kticks_hook.ko masks_interrupts=1
	flood 64
}

# expect: offload|checksum
case_offloads_off() {
	# On two CPUs the ends would fight for a socket's lock, for as long as the host pleases.
	at far taskset 1 lab-load sink &
	lab-load no-offloads wan
	at home taskset 1 lab-load stream 10.2.0.2 &
}

# expect: qdisc.*htb.*wan
case_strangled_class() {
	tc qdisc add dev wan root handle 1: htb default 9
	tc class add dev wan parent 1: classid 1:9 htb rate 500kbit quantum 1500
	tc qdisc add dev wan parent 1:9 fq_codel limit 50
	send $target 300 1200
}

# expect: vpnd.*tun0
case_slow_tunnel() {
	program vpnd tunnel tun0 20000000
	until ip link set tun0 txqueuelen 20 up 2>/dev/null; do sleep 0.1; done
	ip route replace 198.51.100.0/24 dev tun0
	send $target 500 200
}

# expect: ^process.*confd
case_polling_daemon() {
	program confd poll /proc/meminfo
	send $target 300 100
}

# expect: ^console
case_chatty_rule() {
	echo 8 >/proc/sys/kernel/printk
	echo 'log' | firewall
	send $target 2000 100
}
