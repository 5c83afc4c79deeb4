/* kticks readprofile: the flags and exit statuses of readprofile(8), on our own core. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/parse.h"
#include "cli/machine.h"
#include "commands/commands.h"
#include "formats/readprofile_layout.h"
#include "profile/assemble.h"
#include "sources/control.h"
#include "sources/histogram.h"
#include "system/kernel_files.h"

enum flag_id {
	FLAG_MAPFILE,
	FLAG_PROFILE,
	FLAG_MULTIPLIER,
	FLAG_INFO,
	FLAG_VERBOSE,
	FLAG_ALL,
	FLAG_HISTBIN,
	FLAG_COUNTERS,
	FLAG_RESET,
	FLAG_NO_AUTO,
	FLAG_FORCE,
	FLAG_ROOT,
	FLAG_HELP,
	FLAG_VERSION,
	FLAG_COUNT
};

static const struct option_spec flags[FLAG_COUNT] = {
	[FLAG_MAPFILE] = { "mapfile", "FILE", 'm' },
	[FLAG_PROFILE] = { "profile", "FILE", 'p' },
	[FLAG_MULTIPLIER] = { "multiplier", "N", 'M' },
	[FLAG_INFO] = { "info", NULL, 'i' },
	[FLAG_VERBOSE] = { "verbose", NULL, 'v' },
	[FLAG_ALL] = { "all", NULL, 'a' },
	[FLAG_HISTBIN] = { "histbin", NULL, 'b' },
	[FLAG_COUNTERS] = { "counters", NULL, 's' },
	[FLAG_RESET] = { "reset", NULL, 'r' },
	[FLAG_NO_AUTO] = { "no-auto", NULL, 'n' },
	[FLAG_FORCE] = { "force", NULL, 0 },
	[FLAG_ROOT] = { "root", "DIR", 0 },
	[FLAG_HELP] = { "help", NULL, 'h' },
	[FLAG_VERSION] = { "version", NULL, 'V' },
};

struct request {
	const char *given[FLAG_COUNT]; /* each flag's value, "" if it takes none, or NULL */
	const char *stray_word;
};

/* `attached` is the rest of the flag's own argument, or NULL. */
static bool take_flag(struct request *request, size_t flag, const char *attached, char ***rest)
{
	if (!flags[flag].value)
		request->given[flag] = attached ? NULL : "";
	else
		request->given[flag] = attached || !**rest ? attached : *(*rest)++;
	return request->given[flag] != NULL;
}

/* Any start of a name will do, if no other name shares it. */
static bool parse_long_flag(struct request *request, const char *name, char ***rest)
{
	size_t length = strcspn(name, "="), found = 0, count = 0;

	for (size_t flag = 0; flag < FLAG_COUNT; flag++) {
		if (strncmp(flags[flag].name, name, length) == 0) {
			found = flag;
			count++;
		}
	}
	return count == 1 &&
	       take_flag(request, found, name[length] ? name + length + 1 : NULL, rest);
}

static bool parse_letters(struct request *request, const char *letters, char ***rest)
{
	for (; *letters; letters++) {
		size_t flag = 0;

		while (flag < FLAG_COUNT && flags[flag].letter != *letters)
			flag++;
		if (flag == FLAG_COUNT)
			return false;
		if (flags[flag].value)
			return take_flag(request, flag, letters[1] ? letters + 1 : NULL, rest);
		request->given[flag] = "";
	}
	return true;
}

/* As getopt_long does it, because scripts may rely on its bundling and abbreviations. */
static bool parse_request(struct request *request, char **rest, struct error *error)
{
	bool ok = true, flags_ended = false;

	while (ok && *rest && !request->given[FLAG_HELP] && !request->given[FLAG_VERSION]) {
		const char *word = *rest++;

		if (flags_ended || word[0] != '-' || word[1] == '\0')
			request->stray_word = request->stray_word ? request->stray_word : word;
		else if (equal(word, "--"))
			flags_ended = true;
		else
			ok = word[1] == '-' ? parse_long_flag(request, word + 2, &rest)
					    : parse_letters(request, word + 1, &rest);
	}
	return ok || fail(error, "readprofile: an option is unknown, or lacks its value; see "
				 "'readprofile --help'");
}

static bool is_live_buffer(const char *path)
{
	return is_kernel_file(path) && equal(base_name(path), "profile") &&
	       !ends_with(path, "net/profile");
}

static bool write_to_kernel(struct run *run, const struct request *request, const char *path)
{
	uint64_t multiplier;

	if (request->given[FLAG_PROFILE] && !is_live_buffer(path))
		return fail(&run->error,
			    "%s: is not the live buffer, which is all that -r and -M act on; leave "
			    "out -p",
			    path);
	if (!request->given[FLAG_MULTIPLIER])
		return control_reset(path, &run->error);
	if (!parse_decimal(request->given[FLAG_MULTIPLIER], &multiplier) || multiplier > INT_MAX)
		return fail(&run->error, "-M takes a whole number, not '%s'",
			    request->given[FLAG_MULTIPLIER]);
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
	       ((request->given[FLAG_PROFILE] && !is_live_buffer(path)) ||
		reading_describe_live(reading, run->root, SCOPE_BASIC, &run->error));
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
	struct readprofile_flags layout = { .verbose = request->given[FLAG_VERBOSE],
					    .all = request->given[FLAG_ALL],
					    .bins = request->given[FLAG_HISTBIN],
					    .counters = request->given[FLAG_COUNTERS] };
	struct text info = { 0 };
	struct tally notes = { 0 };
	/* The header gives the step, unless it is 0 or reads sensibly in both byte orders. */
	bool needs_map = !request->given[FLAG_INFO] || !histogram_evident_step(&reading->samples);
	bool ok = !needs_map || find_symbols(run, request->given[FLAG_MAPFILE], reading, &symbols);

	if (ok && needs_map)
		histogram_decode(&reading->samples, symbols_text_size(&symbols));
	if (ok && request->given[FLAG_INFO]) {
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
		warnings_put_in_words(&notes, &profile.warnings, "");
		say_notes(&notes);
		ok = ok && write_readprofile(&profile, &symbols.kernel, &layout, &run->error);
	}
	profile_deinit(&profile);
	symbols_deinit(&symbols);
	return ok;
}

bool command_readprofile(struct run *run)
{
	struct request request = { 0 };
	struct reading reading = { 0 };
	char *path;
	bool ok;

	if (!parse_request(&request, run->options.readprofile + 1, &run->error))
		return false;
	if (request.given[FLAG_VERSION])
		return show_version(run);
	if (request.given[FLAG_HELP])
		return print_string(run, readprofile_help);
	if (request.stray_word)
		say("note: '%s' is ignored; a buffer goes after -p, and a map after -m",
		    request.stray_word);
	run->root = request.given[FLAG_ROOT] ? request.given[FLAG_ROOT] : run->root;
	run->options.maps.force |= request.given[FLAG_FORCE] != NULL;
	path = request.given[FLAG_PROFILE] ? format_string("%s", request.given[FLAG_PROFILE])
					   : path_under(run->root, HISTOGRAM_PATH);
	if (!request.given[FLAG_PROFILE] && !has_histogram(run->root))
		ok = check_proc_is_mounted(run->root, &run->error) &&
		     fail(&run->error, "there is no %s; %s", path, histogram_advice(run->root));
	else if (request.given[FLAG_RESET] || request.given[FLAG_MULTIPLIER])
		ok = write_to_kernel(run, &request, path);
	else
		ok = read_buffer(run, &request, path, &reading) && print(run, &request, &reading);
	reading_deinit(&reading);
	free(path);
	return ok;
}
