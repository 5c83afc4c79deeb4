#!/bin/sh
# The drop-in, where it differs from util-linux. tests/corpus compares the two byte for byte.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

put box/boot/System.map 'c0001000 T _stext' 'c0001000 T first' 'c0001010 T alias' 'c0001010 T second' \
	'c0001014 A __imem' 'c0001020 t quiet' 'c0001030 t third' 'c0001040 A _etext'
put box/proc/version 'Linux version 2.6.32'
# Bucket 3 is the last of "first", which util-linux gives to "second".
buffer box/proc/profile be 0 16 3:8 5:2 12:4 15:9

expect 'the default paths' readprofile --root box <<END
     8 first                                      0.5000
     2 second                                     0.1250
     4 third                                      0.2500
     9 *unknown*
    14 total                                      0.2188
END
ln -s "$KTICKS" readprofile
same 'through a link' "$(cat out)" "$(KTICKS=./readprofile && kticks -m box/boot/System.map -p box/proc/profile -n)"
expect -av readprofile --root box -av <<END
00000000c0001000 first                                         8   0.5000
00000000c0001010 second                                        2   0.1250
00000000c0001020 quiet                                         0   0.0000
00000000c0001030 third                                         4   0.2500
     9 *unknown*
0000000000000000 total                                        14   0.2188
END
run readprofile --root box --histbin
same -b 'first: c000100c 8 total 8 second: c0001014 2 total 2' "$(head -n 6 out | xargs)"
run readprofile --root box -s
same -s '0xc0001008 first+0x8 0 0xc000100c first+0xc 8' "$(sed -n 4,5p out | xargs)"
run readprofile --root box -ab
same '-ab lists a bucket once' 1 "$(grep -c c000100c out)"
expect 'a step word of 0' readprofile --root box -i <<END
Sampling_step: 4
END

buffer other le 4 17
refuse 1 'does not fit' readprofile -m box/boot/System.map -p other
refuse 1 'found no symbols that fit' readprofile --root box -p other
mkdir -p box/usr/src/linux && mv box/boot/System.map box/usr/src/linux/ || exit
run readprofile --root box
says '8 first'
for slip in -x --m=x --verbose=1 -vm; do
	refuse 1 'an option is unknown' readprofile $slip
done
run readprofile -vmbox/usr/src/linux/System.map --prof box/proc/profile stray
says '00000000c0001000 first 8 0.5000'
says "'stray' is ignored"
refuse 1 'takes a whole number' readprofile --root box -M x
refuse 1 'No such file' readprofile -p missing
holds -V expr "$(kticks readprofile -V)" : kticks >/dev/null
