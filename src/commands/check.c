/* kticks check: what this machine offers, and the next step for whatever it lacks. */
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/parse.h"
#include "cli/machine.h"
#include "commands/commands.h"
#include "sources/histogram.h"
#include "sources/sources.h"
#include "system/kernel_files.h"
#include "system/privileges.h"

#define LABEL_WIDTH 9

struct checkup {
	struct run *run;
	struct screen screen;
	struct reading now;
};

/* The finding may have several lines. */
PRINTF_LIKE(3)
static void report(struct checkup *checkup, const char *label, const char *format, ...)
{
	struct text finding = { 0 };
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(&finding, format, arguments);
	va_end(arguments);
	for (char *cursor = finding.bytes, *line; (line = next_line(&cursor)); label = "")
		screen_paragraph(&checkup->screen, 0, *label ? LABEL_WIDTH : LABEL_WIDTH + 4, PLAIN,
				 "%-*s%s", LABEL_WIDTH, label, line);
	text_deinit(&finding);
}

static void report_failure(struct checkup *checkup, const char *label)
{
	report(checkup, label, "no: %s", text_string(&checkup->run->error.message));
}

static bool find_symbols(struct checkup *checkup, const struct reading *reading,
			 struct symbols *symbols)
{
	struct search search = search_for(checkup->run, DETAIL_FUNCTIONS);

	search.names_can_wait = true;
	return symbols_search(symbols, &search, reading, NULL, &checkup->run->error);
}

static void describe_histogram(struct checkup *checkup, const char *path)
{
	const struct samples *samples = &checkup->now.samples;
	const struct identity *kernel = &checkup->now.kernel;
	uint64_t step = histogram_evident_step(samples);
	const char *reset = access(path, W_OK) == 0
				    ? "allowed"
				    : "no: it needs root, but -d measures a window without it";
	struct text width = { 0 };
	unsigned shift = 0;

	while (UINT64_C(2) << shift <= step)
		shift++;
	if (step)
		text_printf(&width, " of %" PRIu64 " bytes (shift %u)", step, shift);
	report(checkup, "buffer:", "%s, %" PRIu64 " buckets%s%s", path,
	       samples_image(samples)->places, text_string(&width),
	       histogram_drops_modules(kernel) ? "; this kernel drops ticks in modules" : "");
	report(checkup, "mode:", "%s", meaning_of_counts(&(struct facts){ .kernel = *kernel }));
	report(checkup, "reset:", "%s", is_kernel_file(path) ? reset : "no: this is a saved copy");
	text_deinit(&width);
}

static bool check_histogram(struct checkup *checkup)
{
	struct run *run = checkup->run;
	struct symbols symbols = { 0 };
	char *path = path_under(run->root, HISTOGRAM_PATH);
	bool readable = require_histogram(run, "") &&
			histogram_read_root(&checkup->now.samples, run->root, &run->error);
	bool usable;

	if (!readable) {
		report_failure(checkup, "buffer:");
		samples_deinit(&checkup->now.samples);
	}
	usable = find_symbols(checkup, &checkup->now, &symbols);
	if (usable && readable)
		histogram_decode(&checkup->now.samples, symbols_text_size(&symbols));
	if (readable)
		describe_histogram(checkup, path);
	if (usable && kernel_is_nameless(&symbols))
		report(checkup, "symbols:",
		       "none in /proc/kallsyms or /boot, so tables show modules and offsets. "
		       "'kticks save' keeps the addresses, for -m to name elsewhere.");
	else if (usable)
		report(checkup, "symbols:", "%s; modules: %zu", symbols.kernel.origin,
		       symbols_module_count(&symbols));
	else
		report_failure(checkup, "symbols:");
	symbols_deinit(&symbols);
	free(path);
	return readable && usable;
}

/* kticks.ko needs no symbols, since it tells the addresses that the kernel hides. */
static bool check_exact_source(struct checkup *checkup, const struct source *source)
{
	struct reading sampled = checkup->now;
	struct symbols symbols = { 0 };
	char *label = format_string("%s:", source->name);
	bool usable = false;

	sampled.samples = (struct samples){ .source = source };
	if (!source->probe(checkup->run->root, &checkup->run->error)) {
		report_failure(checkup, label);
	} else if (source_can(source, NEEDS_MODULE) || find_symbols(checkup, &sampled, &symbols)) {
		report(checkup, label,
		       source_can(source, COUNTS_DROPS) ? "usable; it shows who drops packets"
							: "usable; it sees inside modules");
		usable = true;
	} else {
		report(checkup, label, "no: it needs the addresses in /proc/kallsyms; %s",
		       advice_for_addresses(checkup->run->root));
	}
	symbols_deinit(&symbols);
	free(label);
	return usable;
}

/* Reports on each, and returns the one that a window would use, or NULL. */
static const struct source *check_sources(struct checkup *checkup)
{
	const struct source *chosen = NULL, *preferred = NULL;

	pick_source(checkup->run, true, &preferred);
	for (size_t i = 0; sources[i]; i++) {
		bool usable = source_can(sources[i], IS_EXACT)
				      ? check_exact_source(checkup, sources[i])
				      : check_histogram(checkup);

		if (usable && !source_can(sources[i], COUNTS_DROPS) &&
		    (!chosen || sources[i] == preferred))
			chosen = sources[i];
	}
	return chosen;
}

static void report_next_step(struct checkup *checkup, const struct source *source)
{
	const char *root = checkup->run->root;

	if (!source)
		report(checkup, "next:", "kticks triage. For ticks, %s",
		       only_kmod_would_help(root)
			       ? "load kticks.ko, as above; it needs no new firmware and no reboot"
			       : "no source is usable; see the steps above");
	else if (!is_live_root(root))
		report(checkup, "next:", "kticks --root %s", root);
	else if (source_can(source, IS_CUMULATIVE))
		report(checkup, "next:", "kticks -d 5");
	else
		report(checkup, "next:", "kticks -d 5, which will use the %s", source->name);
}

/* The verdict comes first, though it is known last. */
static bool report_all(struct checkup *checkup)
{
	const char *release = checkup->now.kernel.release;
	const struct source *source;
	struct text details;

	report(checkup, "kernel:", "Linux %s", *release ? release : "of an unknown version");
	source = check_sources(checkup);
	report_next_step(checkup, source);
	details = checkup->screen.text;
	checkup->screen.text = (struct text){ 0 };
	report(checkup, "works:",
	       source ? "everything, with ticks and counters"
		      : "triage, save, log, watch and compare, on counters alone; tables of "
			"functions need ticks");
	text_add(&checkup->screen.text, details.bytes);
	text_deinit(&details);
	checkup->run->status = source ? EXIT_DONE : EXIT_FAILED;
	return print_text(checkup->run, &checkup->screen.text);
}

bool command_check(struct run *run)
{
	struct checkup checkup = { .run = run, .screen.style.width = 80 };
	bool ok = check_proc_is_mounted(run->root, &run->error) &&
		  reading_describe_live(&checkup.now, run->root, SCOPE_BASIC, &run->error) &&
		  report_all(&checkup);

	reading_deinit(&checkup.now);
	return ok;
}
