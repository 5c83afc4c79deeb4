#!/bin/sh
# Where the packets went: each counter of loss, over ten seconds in which 10,000 packets came in.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/scenes.sh
. "$tests/scenes.sh"

# statistics FILE PROTOCOL NAME=GAIN... adds counters that stood at 7 before.
statistics() {
	file=proc/net/$1 protocol=$2
	shift 2
	printf '%s\n' "$@" | awk -F = -v file="$file" -v protocol="$protocol:" '
		{ names = names " " $1; before = before " 7"; after = after " " 7 + $2 }
		END { print protocol names "\n" protocol before >>("old/" file); print protocol names "\n" protocol after >>("new/" file) }'
}

# router SENT [NAME=GAIN...] has forwarded so many, and has those other counters of IP.
router() {
	scene
	put old/proc/net/dev 'lan: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0' 'wan: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0'
	put new/proc/net/dev 'lan: 1000000 10000 0 0 0 0 0 0 0 0 0 0 0 0 0 0' "wan: 0 0 0 0 0 0 0 0 $(($1 * 100)) $1 0 0 0 0 0 0"
	sent=$1
	shift
	statistics snmp Ip InReceives=10000 ForwDatagrams="$sent" "$@"
}

# link NAME FILE=VALUE...
link() {
	folder=sys/class/net/$1
	shift
	for setting; do
		put "old/$folder/${setting%%=*}" "${setting#*=}" && put "new/$folder/${setting%%=*}" "${setting#*=}"
	done
}

router 10000 && finds not-cpu || exit
router 9950 InHdrErrors=50 && finds not-cpu || exit
router 7000 InDelivers=500 InHdrErrors=2000
run triage old new
says 'packets/s: 1000 in, 50 delivered, 700 out, 200 lost, 50 unexplained'
first_is bad-header '200 drops/s, 20.0% of packets (IpInHdrErrors)'
statistics snmp Icmp OutTimeExcds=10 && first_is ttl '200 drops/s' || exit
router 0 InAddrErrors=10000 && first_is not-forwarded '1000 drops/s, 100.0%' || exit
router 5000 && statistics netstat IpExt InNoRoutes=5000 && first_is no-route '500 drops/s, 50.0%' || exit
router 5000 && statistics netstat TcpExt IPReversePathFilter=5000 && first_is rp-filter '500 drops/s' || exit
router 10000 && statistics netstat TcpExt ListenDrops=30 && statistics snmp Tcp PassiveOpens=90 || exit
first_is listen-queue '3 drops/s, 25.0%'
router 4000 && first_is unexplained-loss '600 drops/s, 60.0%' || exit
router 9000 && put old/proc/net/snmp6 'Ip6FragFails 0' && put new/proc/net/snmp6 'Ip6FragFails 1000' || exit
link lan mtu=1500 && link wan mtu=1280 || exit
first_is mtu '100 drops/s, 10.0% of packets; the smallest MTU is 1280, on wan'
router 9000 && put old/proc/net/xfrm_stat 'XfrmInNoStates 0' && put new/proc/net/xfrm_stat 'XfrmInNoStates 1000' || exit
first_is ipsec-errors '(XfrmInNoStates)'

# download HEADER DROPPED: offload joins 10,000 full frames in pairs, which takes HEADER bytes off
# each pair, and a rule drops 30 packets of DROPPED bytes.
download() {
	router 0
	put new/proc/net/dev "lan: 165000 2500 0 0 0 0 0 0 $((15140000 - 5000 * $1)) 5000 0 0 0 0 0 0" \
		"wan: $((15140000 + 30 * $2)) 10030 0 0 0 0 0 0 165000 2500 0 0 0 0 0 0"
	rm old/proc/net/snmp new/proc/net/snmp
	statistics snmp Ip InReceives=7530 ForwDatagrams=7530 OutTransmits=7500
}
download 66 1514 && first_is unexplained-loss 'The firewall drops some of the packets of transfers: 3 drops/s' || exit
download 66 74 && finds not-cpu || exit
download 74 74 && link lan mtu=1500 && link wan mtu=1500 uevent=DEVTYPE=ppp && finds not-cpu || exit
download 86 94 && rm old/proc/net/snmp new/proc/net/snmp || exit
put old/proc/net/snmp6 'Ip6InReceives 0' 'Ip6OutForwDatagrams 0' 'Ip6OutTransmits 0'
put new/proc/net/snmp6 'Ip6InReceives 7530' 'Ip6OutForwDatagrams 7530' 'Ip6OutTransmits 7500'
statistics snmp Ip InReceives=0 && finds not-cpu || exit

# Each CPU has a line, in hex.
router 8000
put old/proc/net/stat/arp_cache 'entries table_fulls' '00000400 00000000' '00000400 00000010'
put new/proc/net/stat/arp_cache 'entries table_fulls' '00000400 000003e8' '00000400 000003f8'
put new/proc/sys/net/ipv4/neigh/default/gc_thresh3 2048
first_is neighbour-table '200 drops/s'
says 'net.ipv4.neigh.default.gc_thresh3=8192'
for side in old new; do mv $side/proc/net/stat/arp_cache $side/proc/net/stat/ndisc_cache; done
first_is neighbour-table 'limit=net.ipv6.neigh.default.gc_thresh3;'
omits 8192

router 10000
put new/proc/sys/net/netfilter/nf_conntrack_count 960 && put new/proc/sys/net/netfilter/nf_conntrack_max 1000 || exit
put old/proc/net/stat/nf_conntrack 'entries drop' '000003c0 00000000' && cp -R old/proc/net/stat new/proc/net/ || exit
run triage old new
says 'it has dropped nothing yet'
put new/proc/net/stat/nf_conntrack 'entries drop' '000003c0 00000064'
first_is conntrack-full 'dropped'

router 0 InDelivers=10000
statistics snmp Udp InDatagrams=2500 InErrors=7500
put old/proc/net/udp '1: 00000000:0035 00000000:0000 07 0:0 0:0 0 0 0 777 2 0 100'
put new/proc/net/udp '1: 00000000:0035 00000000:0000 07 0:0 0:0 0 0 0 777 2 0 7600'
process 40 dnsd 0 0
mkdir new/proc/40/fd && ln -s 'socket:[777]' new/proc/40/fd/3 || exit
first_is socket-buffer 'of dnsd on UDP port 53 overflows: 750 drops/s, 75.0%'
kticks save -o window.snap old new
same 'a snapshot says the same' "$(kticks triage old new -f json 2>err | sed -n '/"findings"/,$p')" \
	"$(kticks triage window.snap -f json 2>err | sed -n '/"findings"/,$p')"
process 40 '' 0 0
kticks save -o window.snap old new
first_is socket-buffer 'buffer of UDP port 53 overflows' window.snap

router 10000
put old/proc/net/dev 'tun0: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0' && put new/proc/net/dev 'tun0: 0 0 0 0 0 0 0 0 9000 90 0 910 0 0 0 0' || exit
link tun0 mtu=1500 tun_flags=0x1001
process 50 vpnd 0 0
mkdir new/proc/50/fd && ln -s /dev/net/tun new/proc/50/fd/4 && put new/proc/50/fdinfo/4 'pos: 0' 'iff:	tun0' || exit
first_is interface-loss 'vpnd does not keep up with tun0: 91 drops/s, 91.0%'
omits ethtool

router 10000 && link wan mtu=1500 operstate=up carrier_changes=2 && put new/sys/class/net/wan/carrier_changes 8 || exit
first_is link-down 'its carrier changed 6 times, and it is up now'
router 10000 && link wan mtu=1500 operstate=up speed=100 duplex=half device/uevent=DRIVER=card || exit
first_is half-duplex '100 Mbit/s'
# With its framing, each frame has 124 bytes.
router 10000 && link wan mtu=1500 operstate=up speed=1 duplex=full device/uevent=DRIVER=card || exit
first_is link-full 'it sends at 99% of its 1 Mbit/s'

# Two fragments for each packet, on a CPU that has the time and on one that has not.
router 20000 FragCreates=20000
run triage old new -f json
says '{"id": "fragmentation", "alarm": false'
cpus '0 100 0 0 900' '0 100 0 0 900'
first_is fragmentation '2000 fragments/s are made, 100% of packets'

router 20000 FragCreates=20000 FragFails=3000
put new/proc/net/dev 'lan: 1000000 10000 0 0 0 0 0 0 0 0 0 0 0 0 0 0' 'wan: 0 0 0 0 0 0 0 0 2000000 20000 0 3000 0 0 0 0'
run triage old new
omits 'may not be fragmented'

# What a healthy house has: frames that nothing handles, errors for closed sockets, failed connects, IPv6
# where it is off, and scans.
# house MORE_IN DROPS MORE_BY_IP
house() {
	scene
	put old/proc/net/dev 'lan: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0' 'wan: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0'
	put new/proc/net/dev "lan: $((500000 + $1 * 60)) $((1000 + $1)) 0 $2 0 0 0 0 0 0 0 0 0 0 0 0" 'wan: 0 0 0 0 0 0 0 0 500000 1000 0 0 0 0 0 0'
	statistics snmp Ip InReceives=$((1000 + $3)) ForwDatagrams=1000 OutNoRoutes=900
	statistics snmp Icmp InErrors=900 InCsumErrors=0
}

house 500 500 0 && finds not-cpu || exit
house 0 500 0 && first_is interface-loss 'lan loses packets: 50 drops/s' || exit
house 500 0 500 && put old/proc/net/snmp6 'Ip6InDiscards 0' && put new/proc/net/snmp6 'Ip6InDiscards 500' || exit
finds not-cpu
house 500 0 500
same 'scans are a fact' 'not-cpu fact no, unexplained-loss fact no' "$(kticks triage old new -f tsv 2>err | columns id class alarm | joined)"
sed 's/^Ip: \(.*\) 1007 /Ip: \1 1507 /' new/proc/net/snmp >counted && mv counted new/proc/net/snmp || exit
first_is unexplained-loss '50 drops/s'

# The files of a starved router were read so far apart that a fifth of the packets seem to be missing.
router 8000
{ kticks save -o - old new && echo 'skew-ms 1500'; } | seal >skewed.snap
same 'skew is no loss' 'unexplained-loss not-cpu' "$(kticks triage old new -f tsv 2>err | columns id | sed 1q) $(kticks triage skewed.snap -f tsv 2>err | columns id | joined)"

# Over ATM no card carries PPP's packets, and over Ethernet one does.
for wan in 0 10000; do
	router 10000
	put old/proc/net/dev 'lan: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0' 'wan: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0' 'ppp0: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0'
	put new/proc/net/dev 'lan: 0 0 0 0 0 0 0 0 0 10000 0 0 0 0 0 0' "wan: 0 $wan 0 0 0 0 0 0 0 0 0 0 0 0 0 0" 'ppp0: 0 10000 0 0 0 0 0 0 0 0 0 0 0 0 0 0'
	run triage old new -n 0
	says '1000 in, 0 delivered, 1000 out, 0 lost'
	says '50.0 us/packet'
done

router 10000 && link spare mtu=1500 operstate=down carrier_changes=2 && put new/sys/class/net/spare/carrier_changes 3 || exit
echo 'spare: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0' | tee -a old/proc/net/dev >>new/proc/net/dev
cpus '0 100 0 0 900'
same 'an idle port is a fact' 'saturated CPU0 limit, link-down spare fact' "$(kticks triage old new -f tsv 2>err | columns id subject class | joined)"

# queue KIND DROPS BACKLOG: only a running kernel tells its qdiscs, so they are put in a snapshot.
queue() {
	router $((10000 - $2 - $3))
	{
		kticks save -o - old new
		printf 'counter qdiscs\nrow wan/ffffffff %d %d 0 | %s %d\n' $((10000 - $2 - $3)) "$2" "$1" "$3"
	} | seal >queue.snap
}

queue htb 8300 0 && first_is qdisc 'The htb qdisc on wan drops packets: 830 drops/s, 83.0%' queue.snap || exit
run triage queue.snap --fail-above drops:wan=829
same "a qdisc's drops count as drops" 3 "$status"
queue cake 300 0
run triage queue.snap -f json
says '{"id": "qdisc", "alarm": false, "title": "The cake qdisc on wan is doing its job"'
queue pfifo 300 0 && first_is qdisc 'The pfifo qdisc on wan drops packets' queue.snap || exit
# It sends 800 a second.
queue tbf 0 2000 && first_is qdisc-delay '2000 are queued, which is 2500 ms' queue.snap || exit

router 300 && link wan mtu=1500 operstate=down carrier_changes=2 && put new/sys/class/net/wan/carrier_changes 3 || exit
same 'a link that went down explains what vanished' 'link-down loss, unexplained-loss symptom' \
	"$(kticks triage old new -f tsv 2>err | columns id class | sed 2q | joined)"
