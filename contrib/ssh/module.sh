# shellcheck shell=sh
# shellcheck disable=SC2154 # kticks-ssh sets the variables
# How kticks-ssh keeps a wrong kticks.ko off the router, and says how to get the right one.

module_fact() {
	LC_ALL=C tr '\0' '\n' <"$module" | LC_ALL=C sed -n "s/^$1=//p" | printable | sed -n '1s/ *$//p'
}

check_is_module() {
	if [ -f "$module" ] && grep -q kticks-samples "$module"; then
		vermagic=$(module_fact vermagic)
		module_release=${vermagic:-$(module_fact kticks_release)}
	fi
	if [ -z "${module_release:-}" ]; then
		fail "$module: is no kticks.ko; $top/contrib/build-module builds one"
	fi
}

module_target() {
	# shellcheck disable=SC2046 # the byte order, and the two bytes that name the processor
	set -- $(od -An -tu1 -j 5 -N 1 "$module") $(od -An -tu1 -j 18 -N 2 "$module") 0 0 0
	case $1:$(($2 + $3)) in
	2:8) echo mips ;;
	1:8) echo mipsel ;;
	1:3) echo i486 ;;
	1:40) echo arm ;;
	1:62) echo x86_64 ;;
	1:183) echo arm64 ;;
	*) case $target in mips | mipsel | i486 | arm | x86_64 | arm64) echo 'another processor' ;; esac ;;
	esac
}

# must_agree WHAT OURS THEIRS lets pass what one side does not tell.
must_agree() {
	[ -z "$2" ] || [ -z "$3" ] || [ "$2" = "$3" ] ||
		fail "$module could crash the router, and was not loaded: its $1 is '$2', and the router's is '$3'." \
			"$(module_advice)"
}

load_module() {
	[ -z "$(fact sampling)" ] || { say 'the router has kticks.ko loaded already, and keeps it' && return; }
	ask kernel
	openwrt=$(fact package | sed -n 's/.*\([0-9a-f]\{32\}\).*/\1/p')
	config=$(fact config | cut -c 1-32)
	must_agree processor "$(module_target)" "$target"
	must_agree release "${module_release%% *}" "$(fact release | sed 's/^$/unknown/')"
	must_agree 'kind of kernel' "$vermagic" "$(fact vermagic)"
	must_agree 'OpenWrt configuration' "$(module_fact kticks_openwrt)" "$openwrt"
	must_agree configuration "$(module_fact kticks_config)" "$config"
	if [ -z "${openwrt:+$(module_fact kticks_openwrt)}${config:+$(module_fact kticks_config)}" ]; then
		[ -z "$openwrt" ] || must_agree 'OpenWrt configuration' none "$openwrt"
		say "the module's release fits; nothing tells whether its configuration does"
	fi
	send "$module" kticks.ko || fail "the router's temporary folder cannot take $module; make room there"
	ask load || { tell_errors && fail "the router did not load $module; dmesg there says why"; }
}

firmware() {
	sed -n "s/^firmware DISTRIB_$1=//p" "$work/facts" | head -n 1 | LC_ALL=C tr -cd 'A-Za-z0-9._/-'
}

# Sets downloads, sdk and debug, if the firmware is OpenWrt's own.
find_downloads() {
	release=$(firmware RELEASE) board=$(firmware TARGET) debug=kernel-debug.tar.zst
	case $(firmware ID):$release:$board in
	OpenWrt:SNAPSHOT:?*/?*) downloads=snapshots sdk=openwrt-sdk- ;;
	OpenWrt:[0-9]*:?*/?*) downloads=releases/$release sdk=openwrt-sdk-$release- ;;
	LEDE:17.*:?*/?*) downloads=releases/$release sdk=lede-sdk-$release- ;;
	*) return 1 ;;
	esac
	case $release in 1[5-9].*) debug=kernel-debug.tar.bz2 ;; esac
	downloads=https://downloads.openwrt.org/$downloads/targets/$board/
	sdk="$sdk$(echo "$board" | tr / -)_gcc-*"
}

module_advice() {
	if find_downloads; then
		printf 'Get %s and %s from\n  %s\nUnpack the SDK, and run:\n' "$sdk" "$debug" "$downloads"
		printf '  %s %s\n' "$top/contrib/build-module" "$sdk/" "$0" "--module kticks.ko $typed_for_ssh$host triage -m $debug"
	else
		printf 'With the tree that built Linux %s for it, run:\n' "$(fact release)"
		printf '  %s %s\n' "$top/contrib/build-module" TREE "$0" "--module kticks.ko $typed_for_ssh$host triage -m TREE"
	fi
}
