/* readprofile --help. */
#include "commands/commands.h"

const char readprofile_help[] =
	"Usage: readprofile [OPTION...]\n"
	"Prints /proc/profile by function, in address order. This is kticks.\n\n"
	"Options:\n"
	"  -m, --mapfile FILE      the kernel's map; else the first that fits\n"
	"  -p, --profile FILE      a copy of the buffer; else /proc/profile\n"
	"  -M, --multiplier N      set the sampling multiplier, and zero the live buffer\n"
	"  -i, --info              only the size of a bucket\n"
	"  -v, --verbose           addresses too\n"
	"  -a, --all               functions without ticks too\n"
	"  -b, --histbin           each bucket that has ticks\n"
	"  -s, --counters          every bucket of each function\n"
	"  -r, --reset             zero the live buffer\n"
	"  -n, --no-auto           no effect: the byte order is never guessed\n"
	"      --force             use a map that does not fit\n"
	"      --root DIR          look for /proc and /boot under DIR\n"
	"  -h, --help              show this help\n"
	"  -V, --version           show the version\n\n"
	"Example:\n  readprofile -m /boot/System.map | sort -nr | head\n\n"
	"The manual is kticks(8).\n";
