/* What this machine offers, and what to tell someone who lacks it. */
#include <stdlib.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/parse.h"
#include "cli/live.h"
#include "sources/control.h"
#include "sources/histogram.h"
#include "symbols/hot_buckets.h"

struct search search_for(const struct run *run, const struct needs *needs)
{
	return (struct search){
		.root = run->root,
		.maps = run->options.maps,
		.margin = needs->all_symbols  ? 0
			  : needs->subsystems ? MARGIN_WIDE
					      : MARGIN_NARROW,
	};
}

bool has_histogram(const char *root)
{
	return exists_under(root, HISTOGRAM_PATH);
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

const char *histogram_advice(const char *root)
{
	const char *advice = "boot with profile=2";
	struct error ignored = { 0 };
	char *mode;

	read_small_file(root, PROFILING_SWITCH_PATH, &mode, &ignored);
	if (mode && equal(mode, "0"))
		advice = "run 'kticks enable' as root, or boot with profile=2";
	else if (mode)
		advice = "the kernel could not make its buffer; reboot with a larger shift, such "
			 "as profile=4";
	else if (exists_under(root, "sys/kernel/mm"))
		advice = "build the kernel with CONFIG_PROFILING, and boot with profile=2";
	free(mode);
	error_deinit(&ignored);
	return advice;
}

bool sampler_is_usable(const struct run *run, struct error *error)
{
	struct sampler_options options = { .root = run->root, .rate_hz = 1 };
	struct sampler sampler;

	/* Samples are always of this kernel, and a copied folder's symbols are another's. */
	if (!is_live_root(run->root))
		return fail(error,
			    "the sampler needs the running kernel, and %s/proc is a copy; leave "
			    "out --root",
			    run->root);
	if (!sampler_open(&sampler, &options, error))
		return false;
	sampler_deinit(&sampler);
	return true;
}
