#!/bin/sh
# The exported formats, and hostile names. tests/peers reads them with their real consumers.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

machine box 10 32:30 48:1 80:2 255:7
expect folded box -f folded <<END
[outside-text];[outside-text];[outside-text] 7
copy;vmlinux;memset 30
other;vmlinux;helper 1
routing;vmlinux;helper 2
END
expect 'folded call chains' "$fixtures/version-1.snap" -f folded <<'END'
[outside-text] 5
default_idle 30
net_rx_action;a\x20hook [hook] 15
net_rx_action;a\x20hook [hook];memset 60
sys_read;memset 10
END
expect 'the heaviest stacks' box -f folded -n 2 <<END
copy;vmlinux;memset 30
[outside-text];[outside-text];[outside-text] 7
END
same 'the hottest functions' fn=memset "$(kticks box -f callgrind -n 1 2>err | grep '^fn=')"
run box -f prometheus
same prometheus 'function="[other]",module=""} 0, function="[outside-text]",module=""} 7, function="helper",module="vmlinux"} 3, function="memset",module="vmlinux"} 30' \
	"$(sed -n 's/^kticks_function_ticks_total{//p' out | joined)"
says 'kticks_module_ticks_total{module="vmlinux"} 33'
run "$fixtures/version-1.snap" -f prometheus
says 'kticks_tick_seconds 0.001000000'
run "$fixtures/version-1.snap" -f callgrind
says 'summary: 120'
says 'fn=sys_read cob=vmlinux cfi=vmlinux cfn=memset calls=10 0 0 10'
run "$fixtures/version-1.snap" -f html
says '<title>memset: 60 (50.0%)</title>'
run box -f html
says '<svg x="0.000%" y="44" width="75.000%" height="22"><title>memset: 30 (75.0%)'
if command -v gzip >/dev/null; then
	kticks "$fixtures/version-1.snap" -o out.pb.gz 2>err
	holds 'pprof is sound gzip' gzip -t out.pb.gz
	same 'with its units' 1 "$(gzip -dc out.pb.gz | tr -c '[:lower:]' '\n' | grep -c '^nanoseconds$')"
fi

{ grep -v memset "$fixtures/System.map" && printf 'c0001080 T a"b</script>;\\\033[1m\377\302\233\303\251\n'; } >box/proc/kallsyms
kticks save -o hostile.snap box
shows() {
	run hostile.snap -f "$1"
	says "$2"
	holds "$1 has no raw control byte" not grep -q "$(printf '[\033\377\233]')" out
}
acute=$(printf '\303\251')
shows table 'a"b</script>;\x5c\x1b[1m\xff\xc2\x9b\xc3\xa9'
shows tsv 'a"b</script>;\x5c\x1b[1m\xff\xc2\x9b'"$acute"
shows json '"a\"b\u003c/script>;\\\u001b[1m\\xff\\xc2\\x9b'"$acute"'"'
shows folded 'a"b</script>\x3b\x5c\x1b'
shows callgrind 'fn=a"b</script>;\x5c\x1b'
shows prometheus 'function="a\"b</script>;\\x5c\\x1b'
shows html '<td>a&#34;b&#60;/script&#62;;\x5c\x1b'
same 'the page has only its own samples and script' 2 "$(grep -c '</script>' out)"
for first in '= 3d' '+ 2b' '- 2d' '@ 40' '" 22'; do
	sed "s/ memset/ ${first% *}1+1/; /__memset/d" "$fixtures/System.map" >box/proc/kallsyms
	same "TSV has no cell that starts with ${first% *}" "\\x${first#* }1+1 30" "$(rows box -n 1)"
done
refuse 2 'a\x1bb' "$(printf 'a\033b')"
