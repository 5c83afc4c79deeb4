/* kticks readprofile: the flags and exit statuses of readprofile(8), on our own core. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/parse.h"
#include "cli/machine.h"
#include "commands/commands.h"
#include "formats/readprofile_layout.h"
#include "profile/assemble.h"
#include "sources/control.h"
#include "sources/histogram.h"
#include "system/kernel_files.h"

/* A flag is known by its letter. These two have none. */
enum { FORCE = UCHAR_MAX + 1, ROOT, FLAG_KEYS };

static const struct flag {
	char name[12];
	uint16_t key;
	bool takes_value;
} flags[] = {
	{ "mapfile", 'm', true },  { "profile", 'p', true },   { "multiplier", 'M', true },
	{ "info", 'i', false },    { "verbose", 'v', false },  { "all", 'a', false },
	{ "histbin", 'b', false }, { "counters", 's', false }, { "reset", 'r', false },
	{ "no-auto", 'n', false }, { "force", FORCE, false },  { "root", ROOT, true },
	{ "help", 'h', false },    { "version", 'V', false },
};

struct request {
	const char *stray_word;
	const char *given[FLAG_KEYS]; /* each flag's value, "" if it takes none, or NULL */
};

/* `attached` is the rest of the flag's own argument, or NULL. */
static bool take_flag(struct request *request, const struct flag *flag, const char *attached,
		      char ***rest)
{
	if (!flag->takes_value)
		request->given[flag->key] = attached ? NULL : "";
	else
		request->given[flag->key] = attached || !**rest ? attached : *(*rest)++;
	return request->given[flag->key] != NULL;
}

/* Any start of a name will do, if no other name shares it. */
static bool parse_long_flag(struct request *request, const char *name, char ***rest)
{
	size_t length = strcspn(name, "="), count = 0;
	const struct flag *found = NULL;

	for (size_t i = 0; i < COUNT_OF(flags); i++) {
		if (strncmp(flags[i].name, name, length) == 0) {
			found = &flags[i];
			count++;
		}
	}
	return count == 1 &&
	       take_flag(request, found, name[length] ? name + length + 1 : NULL, rest);
}

static bool parse_letters(struct request *request, const char *letters, char ***rest)
{
	for (; *letters; letters++) {
		const struct flag *flag = flags;

		while (flag->key != (unsigned char)*letters)
			if (++flag == flags + COUNT_OF(flags))
				return false;
		if (flag->takes_value)
			return take_flag(request, flag, letters[1] ? letters + 1 : NULL, rest);
		request->given[flag->key] = "";
	}
	return true;
}

/* As getopt_long does it, because scripts may rely on its bundling and abbreviations. */
static bool parse_request(struct request *request, char **rest, struct error *error)
{
	bool ok = true, flags_ended = false;

	while (ok && *rest && !request->given['h'] && !request->given['V']) {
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

	if (request->given['p'] && !is_live_buffer(path))
		return fail(&run->error,
			    "%s: is not the live buffer, which is all that -r and -M act on; leave "
			    "out -p",
			    path);
	if (!request->given['M'])
		return control_reset(path, &run->error);
	if (!parse_decimal(request->given['M'], &multiplier) || multiplier > INT_MAX)
		return fail(&run->error, "-M takes a whole number, not '%s'", request->given['M']);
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
	       ((request->given['p'] && !is_live_buffer(path)) ||
		reading_describe_live(reading, run->root, SCOPE_BASIC, &run->error));
}

/* Only with the kernel's symbols can the buffer be decoded. `map` may be NULL. */
static bool decode(struct run *run, const char *map, struct reading *reading,
		   struct symbols *symbols)
{
	struct search search = search_for(run, DETAIL_SYMBOLS);

	search.maps.arguments = &map;
	search.maps.count = map ? 1 : 0;
	if (!symbols_search(symbols, &search, reading, NULL, &run->error))
		return false;
	histogram_decode(&reading->samples, symbols_text_size(symbols));
	return true;
}

static bool print_table(struct run *run, const struct request *request, struct reading *reading,
			struct symbols *symbols)
{
	struct readprofile_flags layout = { .verbose = request->given['v'],
					    .all = request->given['a'],
					    .bins = request->given['b'],
					    .counters = request->given['s'] };
	struct assembly assembly = { .newer = reading, .symbols = symbols };
	struct profile profile = { 0 };
	struct tally notes = { 0 };
	bool ok;

	if (symbols->forced)
		tally_intern(&notes, "forced: the map does not fit, and names may be wrong");
	symbols->kernel.literal_padding = true;
	ok = profile_assemble(&profile, &assembly, &run->error);
	warnings_put_in_words(&notes, &profile.warnings, "");
	say_notes(&notes);
	ok = ok && write_readprofile(&profile, &symbols->kernel, &layout, &run->error);
	profile_deinit(&profile);
	return ok;
}

static bool print(struct run *run, const struct request *request, struct reading *reading)
{
	struct symbols symbols = { 0 };
	struct text info = { 0 };
	/* The header gives the step, unless it is 0 or reads sensibly in both byte orders. */
	bool ok = (request->given['i'] && histogram_evident_step(&reading->samples)) ||
		  decode(run, request->given['m'], reading, &symbols);

	if (ok && request->given['i']) {
		text_printf(&info, "Sampling_step: %" PRIu64 "\n",
			    histogram_evident_step(&reading->samples));
		ok = print_text(run, &info);
	} else if (ok) {
		ok = print_table(run, request, reading, &symbols);
	}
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
	if (request.given['V'])
		return show_version(run);
	if (request.given['h'])
		return print_string(run, readprofile_help);
	if (request.stray_word)
		say("note: '%s' is ignored; a buffer goes after -p, and a map after -m",
		    request.stray_word);
	run->root = request.given[ROOT] ? request.given[ROOT] : run->root;
	run->options.maps.force |= request.given[FORCE] != NULL;
	if (!request.given['p'] && !require_histogram(run, ""))
		return false;
	path = request.given['p'] ? copy_string(request.given['p'])
				  : path_under(run->root, HISTOGRAM_PATH);
	if (request.given['r'] || request.given['M'])
		ok = write_to_kernel(run, &request, path);
	else
		ok = read_buffer(run, &request, path, &reading) && print(run, &request, &reading);
	reading_deinit(&reading);
	free(path);
	return ok;
}
