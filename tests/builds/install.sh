#!/bin/sh
# From the tarball with no autotools, and from a clone, into a prefix and out again.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
need git autoreconf make
[ -d "$top/.git" ] || skip 'this is not a git checkout'
unset MAKEFLAGS MAKELEVEL

installed() {
	(cd "$1" && find . ! -type d | sort | xargs)
}

does_its_job() {
	machine box 10 32:30 64:20
	KTICKS=$1
	same "$1" 'memset 30, ip_rcv 20' "$(rows box)"
}

git clone -q "file://$top" clone
(cd clone && autoreconf --install 2>/dev/null && ./configure --quiet --prefix="$work/prefix" CFLAGS=-O0 &&
	make -s -j2 install dist >/dev/null) || exit 1
mv clone/kticks-*.tar.gz release.tar.gz
rm -rf clone
does_its_job "$work/prefix/sbin/kticks"
same 'no link unless asked for' './bin/kticks-ssh ./sbin/kticks' "$(installed prefix | tr ' ' '\n' | grep 'bin/' | xargs)"
same 'every page of the manual' "$(cd "$top/man" && echo *.[1-8])" "$(find prefix/share/man -type f | sed 's,.*/,,' | sort | xargs)"
holds 'the installed sources build for a router' prefix/share/kticks/contrib/build-rescue --small x86_64 small
holds 'and kticks-ssh finds them' sh -c 'prefix/bin/kticks-ssh router save 2>&1 | grep -q "save needs -o FILE"'

# Any use of autotools now fails.
mkdir traps release
for tool in aclocal automake autoconf autoreconf autom4te aclocal-1.16 automake-1.16; do
	ln -s /bin/false traps/$tool
done
PATH=$PWD/traps:$PATH
tar xf release.tar.gz -C release --strip-components=1
(cd release && ./configure --quiet --prefix=/opt/k --enable-readprofile-link CFLAGS=-O0 &&
	make -s -j2 install DESTDIR="$work/stage" >/dev/null) || exit 1
does_its_job "$work/stage/opt/k/sbin/kticks"
same 'the link' '    30 memset' "$(stage/opt/k/sbin/readprofile -m box/proc/kallsyms -p box/proc/profile | cut -c 1-13 | head -n 1)"
make -s -C release uninstall DESTDIR="$work/stage" >/dev/null
same 'uninstall leaves nothing' '' "$(installed stage)"
