#include "cli/machine.h"

#include <stdlib.h>

#include "base/files.h"
#include "sources/control.h"
#include "sources/histogram.h"
#include "sources/kmod.h"
#include "sources/sources.h"

struct search search_for(const struct run *run, enum detail detail)
{
	size_t margin = detail >= DETAIL_SUBSYSTEMS ? MARGIN_WIDE : MARGIN_NARROW;

	return (struct search){ .root = run->root,
				.maps = run->options.maps,
				.margin = detail >= DETAIL_SYMBOLS ? 0 : margin };
}

bool check_proc_is_mounted(const char *root, struct error *error)
{
	if (has_histogram(root) || exists_under(root, "proc/version") ||
	    exists_under(root, "proc/stat") || exists_under(root, "proc/kallsyms") ||
	    (root[0] && exists_under(root, PROFILING_SWITCH_PATH)))
		return true;
	if (root[0])
		return fail(error,
			    "%s/proc is not mounted, or is empty; --root takes a folder that holds "
			    "proc/profile, from a kernel booted with profile=2",
			    root);
	return fail(error, "/proc is not mounted; run: mount -t proc proc /proc");
}

bool require_histogram(struct run *run, const char *purpose)
{
	char *path = path_under(run->root, HISTOGRAM_PATH);
	bool ok = has_histogram(run->root) || (check_proc_is_mounted(run->root, &run->error) &&
					       fail(&run->error, "there is no %s%s; %s", path,
						    purpose, histogram_advice(run->root)));

	free(path);
	return ok;
}

unsigned abilities_asked_for(const struct run *run)
{
	return (has_option(run, OPTION(RATE)) ? SETS_RATE : 0U) |
	       (has_option(run, FILTER(BY_CPU)) ? CHOOSES_CPUS : 0U) |
	       (has_option(run, OPTION(CALLERS)) ? GIVES_CALLERS : 0U);
}

/* Whether it drops modules' ticks. In a mode other than the timer's, no source can replace it. */
static bool histogram_is_blind(const char *root)
{
	struct identity kernel;

	identity_read(&kernel, root, IGNORED);
	return histogram_drops_modules(&kernel) && kernel.mode <= MODE_TIMER;
}

bool settles_for_counters(const struct run *run)
{
	return has_trait(run, COUNTERS_SUFFICE) && !run->options.source &&
	       check_proc_is_mounted(run->root, IGNORED) &&
	       !choose_source(run->root, 0, 0, IGNORED);
}

static bool has_source(const char *root)
{
	return exists_under(root, KMOD_PATH) || has_histogram(root) ||
	       exists_under(root, "proc/sys/kernel/perf_event_paranoid");
}

bool only_kmod_would_help(const char *root)
{
	return kmod_could_be_loaded(root) && !has_source(root) &&
	       !exists_under(root, PROFILING_SWITCH_PATH);
}

const char *advice_for_ticks(const char *root)
{
	if (has_source(root))
		return "no source could be used, which as a rule takes root; 'kticks check' says "
		       "more";
	if (exists_under(root, PROFILING_SWITCH_PATH))
		return "/proc/profile was off; 'kticks enable' switches it on";
	return kmod_could_be_loaded(root)
		       ? "the kernel takes no samples by itself; kticks.ko does, see kticks-kmod(4)"
		       : "there was no /proc/profile; boot with profile=2";
}

bool pick_source(struct run *run, bool for_window, const struct source **source)
{
	unsigned needed = abilities_asked_for(run);
	unsigned wished = view_needs(&run->options.view);

	run->is_live = true;
	*source = run->options.source;
	if (*source && !source_can(*source, needed))
		return misuse(run, "--rate, --cpu and --callers need the %s, not the %s",
			      first_source_that_can(needed)->name, (*source)->name);
	if (!check_proc_is_mounted(run->root, &run->error))
		return false;
	if (*source)
		return (*source)->probe(run->root, &run->error);
	if (has_trait(run, PREFERS_EXACT) ||
	    (for_window && (histogram_is_blind(run->root) ||
			    choose_source(run->root, NEEDS_MODULE, 0, &run->error))))
		wished |= IS_EXACT;
	*source = choose_source(run->root, needed, wished, &run->error);
	return *source != NULL;
}
