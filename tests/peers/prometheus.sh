#!/bin/sh
# kticks watch, through a real node_exporter, into a real Prometheus. All on loopback.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need prometheus prometheus-node-exporter promtool python3

free_port() {
	python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

answer() {
	promtool query instant "http://$server" "$1" | sed 's/.*=> \([^ ]*\) .*/\1/'
}

answers() {
	[ "$(answer "$1")" = "$2" ]
}

exporter=127.0.0.1:$(free_port) server=127.0.0.1:$(free_port)
machine box 10
sed 's/memset/a"b\\;c/' "$fixtures/System.map" >box/proc/kallsyms
mkdir metrics
spawn watch --root box -i 0.1 -o metrics/kticks.prom
prometheus-node-exporter --web.listen-address="$exporter" --collector.disable-defaults \
	--collector.textfile --collector.textfile.directory=metrics >exporter.log 2>&1 &
background="$background $!"
put config.yml "rule_files: ['$top/contrib/prometheus/rules.yml']" \
	"scrape_configs: [{job_name: router, scrape_interval: 1s, static_configs: [{targets: ['$exporter']}]}]"
prometheus --config.file=config.yml --storage.tsdb.path=data --web.listen-address="$server" >server.log 2>&1 &
background="$background $!"

eventually [ -s metrics/kticks.prom ]
buffer box/proc/profile le 4 256 32:30 48:1 80:2 116:9
holds 'the total arrives' eventually answers 'sum(kticks_function_ticks_total)' 42
same 'by subsystem' 9 "$(answer 'kticks_subsystem_ticks_total{subsystem="netfilter"}')"
same 'a hostile name' 30 "$(answer 'kticks_function_ticks_total{function="a\"b\\x5c;c"}')"
same 'the file is sound' 0 "$(answer node_textfile_scrape_error)"
