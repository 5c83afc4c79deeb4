#!/bin/sh
# Finding symbols, refusing wrong ones, and maps as people save them.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
map=$fixtures/System.map
right='memset 30, ip_rcv 20, last_function 10'

source_of() {
	kticks "$@" 2>err | sed -n 's/^symbols: //p'
}

machine box 10 32:30 64:20 250:10
mkdir copy && cp box/proc/profile copy/raw || exit
for place in usr/src/linux/System.map usr/lib/debug/boot/System.map-6.1.0-test \
	lib/modules/6.1.0-test/build/System.map boot/System.map boot/System.map-6.1.0-test proc/kallsyms; do
	[ $place != usr/src/linux/System.map ] || rm box/proc/kallsyms
	put "box/$place" "$(cat "$map")"
	same "$place outranks those before it" "box/$place" "$(source_of --root box)"
done
run --root box copy/raw
says 'only their size was checked'
cp "$map" copy/
same 'beside a copy' copy/System.map "$(source_of --root box copy/raw)"

machine mirror 10 32:30
rm mirror/proc/kallsyms
same "this machine's, for its own version" box/proc/kallsyms "$(source_of --root box mirror)"
put mirror/proc/version 'Linux version 6.1.0-other'
refuse 1 "this machine's symbols: another kernel's" --root box mirror

rm -r box/usr box/lib
sed 's/^[0-9a-f]*/00000000/' "$map" >box/proc/kallsyms
put box/boot/System.map-6.1.0-test 'ffffffffffffffff B The real System.map is in the linux-image-<version>-dbg package'
sed 's/c0001400/c0001500/' "$map" >larger.map
cp larger.map box/boot/System.map
refuse 1 'proc/kallsyms: its addresses are hidden' --root box
says CAP_SYSLOG
says "Debian's one-line stub"
says 'its text is 1280 bytes (320 buckets), but the buffer covers 1024 bytes'
says 'usr/src/linux/System.map: missing'
run --root box --force
says 'forced'
refuse 1 'does not fit' -m larger.map copy/raw
run -m larger.map copy/raw --force
says 'forced'

sed 's/^c000/d7a0/' "$map" >box/proc/kallsyms
same 'KASLR needs no option' "$right" "$(rows -m "$map" box)"
same 'addresses are as the source has them' 'c0001080 d7a01080' \
	"$(kticks -m "$map" box -f tsv -n 1 2>err | columns address) $(kticks box -f tsv -n 1 2>err | columns address)"
sed 's/ip_rcv/something_else/' "$map" >renamed.map
refuse 1 'has ip_rcv at _stext+0x100' -m renamed.map box
refuse 1 "a second kernel's map" -m renamed.map -m "$map" copy/raw
same 'two maps of one kernel' "$right" "$(rows -m "$map" -m box/proc/kallsyms copy/raw)"
refuse 1 "a second kernel's map" -m "$map" -m larger.map box

variant() {
	cat >variant.map
	same "a map with $1" "$right" "$(rows -m variant.map copy/raw)"
	holds "and no complaint about $1" not grep -q 'could not be read' err
}

awk '{ printf "%s\r\n", $0 }' "$map" >edited && variant CRLF <edited || exit
tr '\n' '\r' <"$map" >edited && variant 'CR alone' <edited || exit
{ printf '\357\273\277' && sed 1d "$map"; } >edited && variant 'a BOM' <edited || exit
for order in '%c\\000' '\\000%c'; do
	# shellcheck disable=SC2059 # the format is the data
	printf "$(awk -v unit="$order" '{ for (i = 1; i <= length; i++) printf unit, substr($0, i, 1); printf unit, "\n" }' "$map")" >wide
	variant UTF-16 <wide
done
{ printf '\376\377' && cat wide; } >edited && variant 'UTF-16 and its BOM' <edited || exit
sed "s/ /$(printf '\302\240')/g" "$map" >edited && variant 'no-break spaces' <edited || exit
tr ' ' '\t' <"$map" >edited && variant tabs <edited || exit
awk '{ print "  0x" toupper($1), $2, $3 "  \n" }' "$map" >edited && variant '0x, upper case and blank lines' <edited || exit
printf '%s' "$(sed '$d' "$map")" >edited && variant 'no final newline' <edited || exit
{ printf 'root@box:~# cat map\n\033[?2004l\r' && sed 1d "$map" && echo 'root@box:~# '; } >edited && variant prompts <edited || exit
sort -k 3 "$map" >edited && variant 'its names sorted' <edited || exit
sed 's/^/ffffffff/' "$map" >edited && variant 'sign extension' <edited || exit
sed 's/T _stext/A __stext/; s/T _etext/R __etext/' "$map" >edited && variant 'other bounds' <edited || exit
# shellcheck disable=SC2016 # an ARM mapping symbol
printf '%s\n' "$(cat "$map")" 'c00010f0 A __imem' 'c0001100 t $a' 'c00013e0 t .L1' '         U undefined' '00000000 D at_zero' >edited
variant 'symbols that are no functions' <edited

sed 's/^c0001100/c00011zz/' "$map" >edited
run -m edited copy/raw
says '1 line among the symbols could not be read, the first at line 9'
grep -v _etext "$map" >edited
refuse 1 'has no _etext' -m edited copy/raw
grep -v '_[se]text' "$map" >edited
refuse 1 'has no _stext' -m edited copy/raw
cat "$map" box/proc/kallsyms >edited
refuse 1 'edited:26: a second _stext' -m edited copy/raw
sed 's/c0001400/c0000400/' "$map" >edited
refuse 1 'is not above _stext' -m edited copy/raw
sed '/ _stext/d' "$map" >edited && echo 'c00013f0 T _stext' >>edited || exit
refuse 1 'code lies outside' -m edited copy/raw

for tool in gzip xz bzip2 zstd; do
	command -v $tool >/dev/null || continue
	$tool -c <"$map" >'a; touch shell'
	same "$tool" "$right" "$(rows -m 'a; touch shell' copy/raw)"
	dd if='a; touch shell' of=cut bs=100 count=1 2>/dev/null
	refuse 1 "$tool failed" -m cut copy/raw
	same "no $tool" 1 "$(PATH=/nonexistent kticks -m cut copy/raw 2>&1 | grep -c "$tool cannot be run")"
done
holds 'no shell saw the name' not [ -e shell ]
