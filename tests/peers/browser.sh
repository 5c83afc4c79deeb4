#!/bin/sh
# The HTML pages in headless Chromium. A script added to the page acts as the reader.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need chromium timeout
sandbox=
[ "$(id -u)" -ne 0 ] || sandbox=--no-sandbox

# browse FILE SCRIPT prints what the script returns.
browse() {
	{
		cat "$1"
		echo "<script>const table = document.querySelector('table'), column = n => [...table.tBodies[0].rows]"
		echo ".filter(row => row.offsetParent).map(row => row.cells[n].textContent).join(' ');"
		echo "document.title = (() => { $2 })()</script>"
	} >probe.html
	timeout 60 chromium --headless --disable-gpu --disable-quic --no-first-run $sandbox \
		--disable-background-networking --disable-component-update --disable-sync \
		--user-data-dir="$PWD/browser" --enable-logging=stderr --dump-dom "file://$PWD/probe.html" 2>>console |
		sed -n 's/^<title>\(.*\)<\/title>$/\1/p'
}

machine box 10 32:9 64:100 96:20
kticks box -o report.html
same 'it loads' 'ip_rcv ip_forward memset' "$(browse report.html 'return column(2)')"
same 'it sorts' '9 20 100, ip_forward ip_rcv memset' "$(browse report.html "
	const heads = table.tHead.rows[0].cells; heads[0].click(); heads[0].click();
	const numbers = column(0); heads[2].click(); return numbers + ', ' + column(2)")"
same 'it filters' 'ip_rcv ip_forward' "$(browse report.html "
	const box = document.querySelector('input'); box.value = 'IP_'; box.dispatchEvent(new Event('input')); return column(2)")"

sed 's,ip_rcv,</script></title><img/src=x/onerror=console.error(1)>",' "$fixtures/System.map" >box/proc/kallsyms
kticks box -o hostile.html
same 'a hostile name stays text' '0 true' "$(browse hostile.html "return document.images.length + ' ' + column(2).startsWith('<' + '/script>')")"

mkdir journal
cp "$top/contrib/sample.snap" journal/kticks-0000000001.snap
cp "$top/contrib/sample.snap" journal/kticks-0000000002.snap
kticks journal -o log.html && kticks triage journal -o triage.html && kticks compare box journal -o compare.html
same 'a timeline' 2 "$(browse log.html "return document.querySelectorAll('svg.graph').length")"
same findings true "$(browse triage.html "return document.querySelector('.finding').offsetHeight > 0")"
same changes true "$(browse compare.html "return document.querySelectorAll('td.up').length > 0")"
holds 'no error was logged' not grep CONSOLE console
holds 'nothing is fetched' not grep -E 'https?:|src=["'"']" report.html log.html triage.html compare.html
