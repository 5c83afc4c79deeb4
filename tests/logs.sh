# shellcheck shell=sh
# Written logs of a two-CPU router that forwards from lan to wan, a snapshot a minute from
# 2023-11-14 22:14:20 UTC on.

# minutes FOLDER FIRST LAST [SETTING=VALUE...] writes those intervals. The settings, with their
# usual values, are the awk variables below. Each interval has 100 small functions of one tick.
minutes() {
	folder=$1 first=$2 final=$3
	shift 3
	mkdir -p "$folder"
	for number in $(numbers "$first" "$final"); do
		echo | awk -v number="$number" -v boot=one -v booted=0 -v shift=0 -v user=0 -v softirq=10 -v rules=200 \
			-v received=6000 -v sent=6000 -v dropped=0 -v errors=0 -v carrier=0 -v state=up 'END {
			up = (number - booted) * 60000
			wall = 1700000000000 + number * 60000 + shift * 1000
			printf "kticks-snapshot 2\nspan window\nmode timer\nstrays exact\nsource sampler\nboot-id %s\n", boot
			print "release 6.1.0-test\nversion Linux version 6.1.0-test (builder) #1 SMP\n_stext c0000000\n_etext c0002000"
			printf "period-ns 10000000\nstart-ms %.0f\nend-ms %.0f\nstart-uptime-ms %.0f\nend-uptime-ms %.0f\n", wall, wall + 60000, up, up + 60000
			printf "duration-ms 60000\ncounted-ms 60000\ntotal %d\n", 5000 + 300 + number % 7 + 50 + rules + 100
			print "labels cpu 0 process swapper context softirq\nlabels cpu 1 process confd context task"
			print "in vmlinux c0000000\nfn 40 40 idle default_idle 0:5000"
			printf "fn 100 40 routing ip_rcv 4:200@1 8:%d@1\nfn 140 40 netfilter ipt_do_table 4:%d@1\n", 100 + number % 7, rules
			print "fn 180 40 filesystem lookup_fast 0:50@2"
			for (i = 0; i < 100; i++)
				printf "fn %x 10 %s small_%d 0:1@1\n", 4096 + 16 * i, i % 2 ? "skb" : "qdisc", i
			printf "counter proc/stat\nrow 0 0 0 0 %d 0 0 %d 0\n", 6000 - 60 * softirq, 60 * softirq
			printf "row 1 %d 0 50 %d 0 0 0 0\n", 59.5 * user, 5950 - 59.5 * user
			printf "counter proc/net/dev\nrow lan 0 %d 0 %d 0 0 0 0 0 0\nrow wan 0 0 %d 0 0 0 0 0 0 %d\n", received, dropped, errors, sent
			printf "counter links\nrow wan %d | %s - - 1500 - - - - 0\n", carrier, state
			printf "counter processes\nrow . 0\nrow 70 %d 0 0 | 0 1 u transcoder\nrow 71 0 50 0 | 0 1 u confd\n", 59.5 * user
		}' "$@" - | seal >"$folder/$(printf kticks-%010d.snap "$number")"
	done
}

# limit FOLDER OPTION... runs a logger for one more interval, which has no ticks.
limit() {
	[ -d idle ] || machine idle 10
	kticks log "$@" --root idle -i 0.001 -c 1 2>limit.err
}

newest() {
	find "$1" -name '*.snap' | sort | tail -n 1
}

bytes_in() {
	cat "$1"/kticks-* | wc -c
}
