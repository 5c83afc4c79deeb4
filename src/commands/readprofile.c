/* kticks readprofile: the flags and exit statuses of readprofile(8), on our own core. */
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/parse.h"
#include "cli/machine.h"
#include "commands/commands.h"
#include "formats/readprofile_layout.h"
#include "profile/assemble.h"
#include "sources/control.h"
#include "sources/histogram.h"

static const char help_text[] =
	"Usage: readprofile [OPTION...]\n"
	"Prints /proc/profile by function, in address order. This is kticks.\n\nOptions:\n"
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
	"  -V, --version           show the version\n"
	"\nExample:\n  readprofile -m /boot/System.map | sort -nr | head\n\nThe manual is "
	"kticks(8).\n";

struct request {
	struct readprofile_flags flags;
	const char *map, *buffer, *multiplier;
	bool info, reset;
	int immediate; /* 'h' or 'V' */
};

/* getopt_long, because scripts may rely on its bundling and abbreviations. */
static bool parse_request(struct request *request, struct run *run)
{
	static const struct option names[] = {
		{ "mapfile", 1, NULL, 'm' },    { "profile", 1, NULL, 'p' },
		{ "multiplier", 1, NULL, 'M' }, { "info", 0, NULL, 'i' },
		{ "verbose", 0, NULL, 'v' },    { "all", 0, NULL, 'a' },
		{ "histbin", 0, NULL, 'b' },    { "counters", 0, NULL, 's' },
		{ "reset", 0, NULL, 'r' },      { "no-auto", 0, NULL, 'n' },
		{ "help", 0, NULL, 'h' },       { "version", 0, NULL, 'V' },
		{ "root", 1, NULL, 'R' },       { "force", 0, NULL, 'F' },
		{ NULL, 0, NULL, 0 },
	};
	char **arguments = run->options.readprofile;
	int count = 0, letter;

	while (arguments[count])
		count++;
	opterr = 0;
	while (!request->immediate &&
	       (letter = getopt_long(count, arguments, "m:p:M:ivabsrnhV", names, NULL)) != -1) {
		request->map = letter == 'm' ? optarg : request->map;
		request->buffer = letter == 'p' ? optarg : request->buffer;
		request->multiplier = letter == 'M' ? optarg : request->multiplier;
		run->root = letter == 'R' ? optarg : run->root;
		run->options.maps.force |= letter == 'F';
		request->info |= letter == 'i';
		request->reset |= letter == 'r';
		request->flags.verbose |= letter == 'v';
		request->flags.all |= letter == 'a';
		request->flags.bins |= letter == 'b';
		request->flags.counters |= letter == 's';
		request->immediate = letter == 'h' || letter == 'V' ? letter : 0;
		if (letter == '?')
			return fail(&run->error, "readprofile: an option is unknown, or lacks its "
						 "value; see 'readprofile --help'");
	}
	if (!request->immediate && optind < count)
		say("note: '%s' is ignored; a buffer goes after -p, and a map after -m",
		    arguments[optind]);
	return true;
}

static bool is_live_buffer(const char *path)
{
	return is_kernel_file(path) && equal(base_name(path), "profile") &&
	       !ends_with(path, "net/profile");
}

static bool write_to_kernel(struct run *run, const struct request *request, const char *path)
{
	uint64_t multiplier;

	if (request->buffer && !is_live_buffer(path))
		return fail(&run->error,
			    "%s: is not the live buffer, which is all that -r and -M act on; leave "
			    "out -p",
			    path);
	if (!request->multiplier)
		return control_reset(path, &run->error);
	if (!parse_decimal(request->multiplier, &multiplier) || multiplier > INT_MAX)
		return fail(&run->error, "-M takes a whole number, not '%s'", request->multiplier);
	return control_set_multiplier(path, (int)multiplier, &run->error);
}

static bool read_buffer(struct run *run, const struct request *request, const char *path,
			struct reading *reading)
{
	struct input input;

	*reading = (struct reading){ .kind = READING_FILE, .path = path };
	if (!input_open(&input, path, &run->error))
		return false;
	histogram_parse(&reading->samples, &input);
	return input_close(&input) &&
	       ((request->buffer && !is_live_buffer(path)) ||
		reading_describe_live(reading, run->root, false, &run->error));
}

/* `map` may be NULL. */
static bool find_symbols(struct run *run, const char *map, const struct reading *reading,
			 struct symbols *symbols)
{
	struct search search = search_for(run, DETAIL_SYMBOLS);

	search.maps.arguments = &map;
	search.maps.count = map ? 1 : 0;
	return symbols_search(symbols, &search, reading, NULL, &run->error);
}

static bool print(struct run *run, const struct request *request, struct reading *reading)
{
	struct symbols symbols = { 0 };
	struct profile profile = { 0 };
	struct text info = { 0 };
	/* The header gives the step, unless it is 0 or reads sensibly in both byte orders. */
	bool needs_map = !request->info || !histogram_evident_step(&reading->samples);
	bool ok = !needs_map || find_symbols(run, request->map, reading, &symbols);

	if (ok && needs_map)
		histogram_decode(&reading->samples, symbols_text_size(&symbols));
	if (ok && request->info) {
		text_printf(&info, "Sampling_step: %" PRIu64 "\n",
			    histogram_evident_step(&reading->samples));
		ok = print_text(run, &info);
	} else if (ok) {
		if (symbols.forced)
			say("note: forced: the map does not fit, and names may be wrong");
		symbols.kernel.literal_padding = true;
		ok = profile_assemble(&profile,
				      &(struct assembly){ .newer = reading, .symbols = &symbols },
				      &run->error);
		say_warnings(&profile.warnings);
		ok = ok &&
		     write_readprofile(&profile, &symbols.kernel, &request->flags, &run->error);
	}
	profile_deinit(&profile);
	symbols_deinit(&symbols);
	return ok;
}

int command_readprofile(struct run *run)
{
	struct request request = { 0 };
	struct reading reading = { 0 };
	struct text help = { 0 };
	char *path;
	bool ok;

	if (!parse_request(&request, run))
		return finish(run, false);
	if (request.immediate == 'V')
		return show_version(run);
	if (request.immediate) {
		text_add(&help, help_text);
		return finish(run, print_text(run, &help));
	}
	path = request.buffer ? format_string("%s", request.buffer)
			      : path_under(run->root, HISTOGRAM_PATH);
	if (!request.buffer && !has_histogram(run->root))
		ok = check_proc_is_mounted(run->root, &run->error) &&
		     fail(&run->error, "there is no %s; %s", path, histogram_advice(run->root));
	else if (request.reset || request.multiplier)
		ok = write_to_kernel(run, &request, path);
	else
		ok = read_buffer(run, &request, path, &reading) && print(run, &request, &reading);
	reading_deinit(&reading);
	free(path);
	return finish(run, ok);
}
