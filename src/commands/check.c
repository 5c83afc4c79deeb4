/* kticks check: what this machine offers, and the next step for whatever it lacks. */
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/parse.h"
#include "cli/machine.h"
#include "commands/commands.h"
#include "sources/control.h"
#include "sources/histogram.h"
#include "sources/kmod.h"
#include "sources/sources.h"
#include "system/kernel_files.h"
#include "system/privileges.h"

#define LABEL_WIDTH 9

struct checkup {
	struct run *run;
	struct screen screen;
	struct reading now;
};

/* Frees `finding`, which may have several lines. */
static void report(struct checkup *checkup, const char *label, char *finding)
{
	char *cursor = finding, *line;

	for (; (line = next_line(&cursor)); label = "")
		screen_paragraph(&checkup->screen, 0, *label ? LABEL_WIDTH : LABEL_WIDTH + 4, PLAIN,
				 "%-*s%s", LABEL_WIDTH, label, line);
	free(finding);
}

static bool report_failure(struct checkup *checkup, const char *label)
{
	report(checkup, label, format_string("no: %s", text_string(&checkup->run->error.message)));
	return false;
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
	struct text line = { 0 };
	unsigned shift = 0;

	while (UINT64_C(2) << shift <= step)
		shift++;
	text_printf(&line, "%s, %" PRIu64 " buckets", path, samples_image(samples)->places);
	if (step)
		text_printf(&line, " of %" PRIu64 " bytes (shift %u)", step, shift);
	if (histogram_drops_modules(kernel))
		text_add(&line, "; this kernel drops ticks in modules");
	report(checkup, "buffer:", text_release(&line));
	report(checkup, "mode:",
	       format_string("%s", meaning_of_counts(&(struct facts){ .kernel = *kernel })));
	report(checkup, "reset:",
	       format_string(!is_kernel_file(path) ? "no: this is a saved copy"
			     : access(path, W_OK) == 0
				     ? "allowed"
				     : "no: it needs root, but -d measures a window without it"));
}

static bool check_histogram(struct checkup *checkup)
{
	struct run *run = checkup->run;
	struct symbols symbols = { 0 };
	char *path = path_under(run->root, HISTOGRAM_PATH);
	bool readable = has_histogram(run->root)
				? histogram_read_root(&checkup->now.samples, run->root, &run->error)
				: fail(&run->error, "there is no %s; %s", path,
				       histogram_advice(run->root));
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
		       format_string("none in /proc/kallsyms or /boot, so tables show modules and "
				     "offsets. 'kticks save' keeps the addresses, for -m to name "
				     "elsewhere."));
	else if (usable)
		report(checkup, "symbols:",
		       format_string("%s; modules: %zu", symbols.kernel.origin,
				     symbols_module_count(&symbols)));
	else
		report_failure(checkup, "symbols:");
	symbols_deinit(&symbols);
	free(path);
	return readable && usable;
}

static bool check_exact_source(struct checkup *checkup, const struct source *source)
{
	struct reading sampled = checkup->now;
	struct symbols symbols = { 0 };
	char *label = format_string("%s:", source->name);
	bool usable = source->probe(checkup->run->root, &checkup->run->error) ||
		      report_failure(checkup, label);

	sampled.samples = (struct samples){ .source = source };
	if (usable) {
		/* kticks.ko tells the addresses that the kernel hides. */
		usable = source_can(source, NEEDS_MODULE) ||
			 find_symbols(checkup, &sampled, &symbols);
		report(checkup, label,
		       usable ? format_string("usable; it %s", source_can(source, COUNTS_DROPS)
								       ? "shows who drops packets"
								       : "sees inside modules")
			      : format_string("no: it needs the addresses in /proc/kallsyms; %s",
					      advice_for_addresses(checkup->run->root)));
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

/* False if running as root, or 'kticks enable', would give a source without the module. */
static bool is_kmod_the_shortest_way(const char *root)
{
	return kmod_could_be_loaded(root) && !exists_under(root, KMOD_PATH) &&
	       !has_histogram(root) && !exists_under(root, "proc/sys/kernel/perf_event_paranoid") &&
	       !exists_under(root, PROFILING_SWITCH_PATH);
}

static char *next_step(const struct run *run, const struct source *source)
{
	if (!source && is_kmod_the_shortest_way(run->root))
		return format_string("kticks triage. For ticks, load kticks.ko, as above; it needs "
				     "no new firmware and no reboot");
	if (!source)
		return format_string(
			"kticks triage. For ticks, no source is usable; see the steps above");
	if (!is_live_root(run->root))
		return format_string("kticks --root %s", run->root);
	if (source_can(source, IS_CUMULATIVE))
		return format_string("kticks -d 5");
	return format_string("kticks -d 5, which will use the %s", source->name);
}

bool command_check(struct run *run)
{
	struct checkup checkup = { .run = run, .screen.style.width = 80 };
	bool ok = check_proc_is_mounted(run->root, &run->error) &&
		  reading_describe_live(&checkup.now, run->root, SCOPE_BASIC, &run->error);

	if (ok) {
		const char *release = checkup.now.kernel.release;
		const struct source *source;
		struct screen summary = { .style = checkup.screen.style };

		report(&checkup, "kernel:",
		       format_string("Linux %s", *release ? release : "of an unknown version"));
		source = check_sources(&checkup);
		report(&checkup, "next:", next_step(run, source));
		run->status = source ? EXIT_DONE : EXIT_FAILED;
		screen_paragraph(&summary, 0, LABEL_WIDTH, PLAIN,
				 source ? "works:   everything, with ticks and counters"
					: "works:   triage, save, log, watch and compare, on "
					  "counters alone; tables of functions need ticks");
		text_add(&summary.text, text_string(&checkup.screen.text));
		text_deinit(&checkup.screen.text);
		ok = print_text(run, &summary.text);
	}
	reading_deinit(&checkup.now);
	return ok;
}
