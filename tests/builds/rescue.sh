#!/bin/sh
# The static musl builds: their size, and how little they need.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need musl-gcc i686-linux-gnu-gcc qemu-i386 cpio
: "${KTICKS_SHARED:=$top/../shared}"
native=$KTICKS
capture=$KTICKS_SHARED/corpus/captures/x86_64-6.1.tar.xz
[ -f "$capture" ] || skip 'there is no corpus'
tar xf "$capture"

for target in x86_64 i486; do
	"$top/contrib/build-rescue" $target $target
	holds "$target is at most 448 KiB" [ "$(wc -c <$target)" -le 458752 ]
	KTICKS=$PWD/$target KTICKS_EMULATOR=
	if [ $target = i486 ]; then
		export QEMU_CPU=486
		KTICKS_EMULATOR=$(command -v qemu-i386)
	fi
	for test in report symbols snapshot labels compare triage readprofile; do
		holds "$target: $test" "$tests/cmd/$test.sh"
	done
done

KTICKS=$PWD/x86_64 KTICKS_EMULATOR=
for command in '-f tsv x86_64-6.1/after' 'save -o - x86_64-6.1/after' 'triage x86_64-6.1/before x86_64-6.1/after'; do
	# shellcheck disable=SC2086,SC3045 # several words; dash and bash have ulimit -v
	same "in 4 MB: $command" "$("$native" $command 2>&1)" "$(ulimit -v 4096 && kticks $command 2>&1)"
done

echo x86_64-6.1/sampled.tsv | cpio --quiet -o -H newc | gzip >old.img
"$top/contrib/add-to-initramfs" i486 old.img twice.img
"$top/contrib/add-to-initramfs" x86_64 twice.img twice.img
"$top/contrib/add-to-initramfs" x86_64 old.img once.img
same 'a second addition replaces the first' "$(wc -c <once.img) $(cksum <x86_64)" \
	"$(wc -c <twice.img) $(cpio --quiet -i --to-stdout kticks <twice.img | cksum)"
holds 'swapped arguments are refused' not "$top/contrib/add-to-initramfs" old.img x86_64 wrong.img 2>err

refuses_image() {
	"$top/contrib/add-to-initramfs" x86_64 "$1" wrong.img >out 2>err
	same "$1 is refused" '1, no image' "$?, $([ -e wrong.img ] || echo no image)"
	last="add-to-initramfs $1"
	says "$2"
}
words le 512 270:61267 | gzip >ext2.gz
words be 32 0:654645590 | cat - old.img >uImage
words be 32 0:3490578157 >fit
echo 'hsqs and so on' >squashfs
: >empty.img
refuses_image ext2.gz 'is an ext2 initrd'
refuses_image uImage 'is a U-Boot image'
refuses_image fit 'is a U-Boot FIT image'
refuses_image squashfs 'is no initramfs'
refuses_image empty.img 'is no initramfs'

if [ "$(id -u)" -eq 0 ]; then
	mkdir empty && cp x86_64 "$top/contrib/sample.snap" empty/
	same 'alone in a root' "$("$native" empty/sample.snap)" "$(env -i "$(command -v chroot)" empty /x86_64 sample.snap)"
	same 'with no /proc' 'kticks: /proc is not mounted; run: mount -t proc proc /proc' "$(chroot empty /x86_64 2>&1)"
fi

# The limits hold for the usual build too, under the cap that the manual names.
KTICKS=$native
endless() {
	expected=$1 source=$2
	shift 2
	# shellcheck disable=SC3045 # dash and bash have ulimit -v
	sh -c "$source" 2>/dev/null | (ulimit -v 262144 && kticks "$@") >out 2>err
	last="$source | kticks $*"
	says "$expected"
}
endless 'limit of 1024 MiB' 'cat /dev/zero' -
endless 'limit of 16000000 non-zero buckets' "printf '\\4\\0\\0\\0'; tr '\\0' '\\1' </dev/zero" -
endless 'is not a profile' yes -
endless 'limit of 16000000 lines' "yes ''" -
endless 'limit of 64 MiB' 'echo kticks-snapshot 1; yes warning again' -
endless 'limit of 4000000 symbols' 'yes c0000000 T a_function_with_a_name' -m - x86_64-6.1/after
endless 'limit of 96 MiB of names' "yes c0000000 T $(printf %0200d 0) [m]" -m - x86_64-6.1/after
endless 'limit of 128 MiB' "head -c 64 '$native'; cat /dev/zero" -m - x86_64-6.1/after
endless 'limit of 10000 patterns' 'yes mine a b c' --rules - x86_64-6.1/after
