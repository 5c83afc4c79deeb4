# shellcheck shell=sh
# shellcheck disable=SC2154 # lib.sh sets top and tests
# What the tests of kticks.ko share. Source it after lib.sh.

# lay_out_modules makes ./built, in which Kbuild makes kticks.ko and kticks_hook.ko.
lay_out_modules() {
	rm -rf built
	mkdir built
	cp "$top"/contrib/kmod/*.[ch] "$top/contrib/kmod/Kbuild" "$tests/vm/kticks_hook.c" built/
	printf '%s\n' 'obj-m += kticks_hook.o' 'ccflags-y += -Werror' >>built/Kbuild
}

# strip_module OBJCOPY FROM TO leaves only the symbols that loading needs, as firmware does.
strip_module() {
	"$1" -x -G __this_module --strip-unneeded -R .note.gnu.build-id "$2" "$3"
}

# ticks_of NAME gives a function's ticks in the TSV on standard input.
ticks_of() {
	columns function ticks | awk -v name="$1" '$1 == name { sum += $2 } END { print sum + 0 }'
}

# is_three_to_one TSV_FILE allows four standard errors, and two points for the emulator.
is_three_to_one() {
	heavy=$(ticks_of hook_heavy <"$1") light=$(ticks_of hook_light <"$1")
	awk -v heavy="$heavy" -v light="$light" 'BEGIN {
		print "hook_heavy " heavy ", hook_light " light
		count = heavy + light
		exit !(count >= 100 && (heavy / count - 0.75) ^ 2 <= (4 * sqrt(0.1875 / count) + 0.02) ^ 2)
	}'
}
