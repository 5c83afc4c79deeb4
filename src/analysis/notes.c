#include "analysis/notes.h"

#include "analysis/callers.h"
#include "analysis/missing_time.h"
#include "analysis/nameless.h"
#include "analysis/roles.h"
#include "base/parse.h"
#include "base/ratio.h"

#define MANY_UNCHAINED_PERCENT 10
#define MANY_SHARED_PERCENT 5
#define MANY_OWN_PERCENT 5
#define MANY_HYPERCALLS_PERCENT 5

static bool counts_time(const struct profile *profile)
{
	return profile->facts.kernel.mode <= MODE_TIMER;
}

enum modules_loaded { MODULES_NONE, MODULES_UNKNOWN, MODULES_SOME };

static enum modules_loaded modules_loaded(const struct profile *profile)
{
	const char *list = profile->counters.texts[COUNTER_MODULES];

	if (list)
		return list[0] ? MODULES_SOME : MODULES_NONE;
	return profile->module_count > 0 ? MODULES_SOME : MODULES_UNKNOWN;
}

static void add_sampler_advice(struct text *note, const struct profile *profile)
{
	uint64_t seconds = scale(profile->facts.duration_ms, 1, 1000);

	if (!counts_time(profile))
		return;
	if (predates_sampler(&profile->facts.kernel))
		text_add(note, " This kernel has no sampler; build the module into the kernel to "
			       "see inside it, or see kticks-kmod(4).");
	else
		text_printf(note, " To see inside them: kticks -d %" PRIu64 " --source sampler",
			    seconds >= 1 && seconds <= 60 ? seconds : 5);
}

static const struct function *outside_of(const struct profile *profile)
{
	for (size_t i = 0; i < profile->function_count; i++)
		if (function_is_outside(&profile->functions[i]) && profile->functions[i].ticks > 0)
			return &profile->functions[i];
	return NULL;
}

static void explain_outside(struct text *note, const struct profile *profile)
{
	enum outside_ticks outside_ticks = profile->facts.outside_ticks;
	enum modules_loaded modules = modules_loaded(profile);

	if (outside_ticks == OUTSIDE_EXACT) {
		text_add(note,
			 " and every known module: in generated code, such as a filter of tcpdump "
			 "or seccomp, or in a module that is gone or whose addresses are hidden.");
	} else if (outside_ticks == OUTSIDE_MODULE_BUFFERS) {
		text_add(note,
			 " and every module, in the last two buckets. The last holds those below "
			 "_stext (in 2.6, in init code) and the one before it the rest; "
			 "'kticks annotate' splits them.");
	} else if (outside_ticks == OUTSIDE_DROPPED) {
		text_add(note, ", beyond the end of a map that does not fit.");
	} else if (modules == MODULES_NONE) {
		text_add(note, profile->facts.span == SPAN_CUMULATIVE
				       ? ", in boot-time or generated code. Measure a window with "
					 "-d to leave the boot out."
				       : ", though no module is loaded: in generated code, or at "
					 "an address that the kernel could not tell.");
	} else {
		text_add(note, modules == MODULES_SOME
				       ? ", most likely in modules."
				       : ": in modules, if any are loaded, or in boot-time code.");
		if (outside_ticks == OUTSIDE_UNKNOWN && profile->facts.span != SPAN_MERGED)
			text_add(
				note,
				" (Linux 6.11 and later drop such ticks instead; there this row is "
				"the end of the text, and module time is missing.)");
		add_sampler_advice(note, profile);
	}
}

static void note_outside_ticks(struct tally *notes, const struct profile *profile)
{
	const struct function *outside = outside_of(profile);
	enum outside_ticks outside_ticks = profile->facts.outside_ticks;
	struct text note = { 0 };

	if (outside) {
		unsigned percent = percent_of(outside->ticks, profile->total);

		text_printf(&note, "%s%u%% of the %s fell outside the kernel image",
			    percent ? "" : "Under ", percent ? percent : 1,
			    unit_of(profile->facts.kernel.mode));
		explain_outside(&note, profile);
	} else if (counts_time(profile) && profile->total > 0 &&
		   modules_loaded(profile) != MODULES_NONE &&
		   (outside_ticks == OUTSIDE_DROPPED || outside_ticks == OUTSIDE_UNKNOWN)) {
		if (outside_ticks == OUTSIDE_DROPPED)
			text_add(&note, "This kernel drops ticks outside its image, so time in "
					"modules is missing from the table.");
		else
			text_add(&note, "The last bucket is empty. Before Linux 6.11 that means no "
					"ticks fell outside the image; from 6.11 they are dropped, "
					"and time in modules is missing.");
		add_sampler_advice(&note, profile);
	}
	if (note.length > 0)
		tally_intern(notes, note.bytes);
	text_deinit(&note);
}

/* The busy ticks that would still be shared with buckets of this size. */
static uint64_t shared_at(const struct profile *profile, uint64_t step)
{
	uint64_t shared = 0;

	for (size_t i = 0; i < profile->function_count; i++) {
		const struct function *function = &profile->functions[i];
		uint64_t start = function->address - profile->facts.stext;
		bool aligned = function->size ? (start | function->size) % step == 0 : step <= 4;

		if (!function_is_idle(function) && (step == profile->facts.step || !aligned))
			shared += function->shared;
	}
	return shared;
}

static void note_shared(struct tally *notes, const struct profile *profile)
{
	uint64_t step = profile->facts.step, shared = step > 1 ? shared_at(profile, step) : 0;
	/* Up to 2.4 a shift of 0 switches profiling off. */
	bool has_shift_zero = !matches_any("2.0.* 2.2.* 2.4.*", profile->facts.kernel.release);
	unsigned shift = 0;

	if (shared == 0 || percent_of(shared, busy_ticks(profile)) < MANY_SHARED_PERCENT)
		return;
	while (shift < 30 && UINT64_C(4) << shift <= step)
		shift++;
	while (shift > (has_shift_zero ? 0 : 1) &&
	       shared_at(profile, UINT64_C(1) << shift) > shared / 10)
		shift--;
	tally_printf(notes,
		     "%u%% of the busy %s are in buckets shared by several functions, and may "
		     "belong to a neighbour. Boot with profile=%s%s%u to tell them apart.",
		     percent_of(shared, busy_ticks(profile)), unit_of(profile->facts.kernel.mode),
		     counts_time(profile) ? "" : mode_names[profile->facts.kernel.mode],
		     counts_time(profile) ? "" : ",", shift);
}

static void note_top_function(struct tally *notes, const struct profile *profile, struct view view)
{
	const struct function *top = NULL;
	struct ranking ranking;

	view.leaves_out_idle = true;
	view.order = MOST_TICKS_FIRST;
	rank(&ranking, profile, &view);
	for (size_t i = 0; i < ranking.count && ranking.rows[i].ticks > 0 && !top; i++)
		if (!function_is_outside(ranking.rows[i].function))
			top = ranking.rows[i].function;
	if (top && top->roles & ROLE_ENABLES_INTERRUPTS)
		tally_printf(notes,
			     "%s is where interrupts are switched back on. Its ticks were spent in "
			     "the code that ran before it, with interrupts off.",
			     top->name);
	ranking_deinit(&ranking);
}

static void note_chains(struct tally *notes, const struct profile *profile)
{
	uint64_t without = 0;

	for (size_t i = 0; i < profile->spot_count; i++)
		without += profile->spots[i].chain ? 0 : profile->spots[i].count;
	if (profile->total > 0 && without == profile->total)
		tally_intern(notes, "This kernel gave no call chains: it cannot unwind its stack. "
				    "Build it with frame pointers or an unwinder.");
	else if (percent_of(without, profile->total) >= MANY_UNCHAINED_PERCENT)
		tally_printf(notes,
			     "%u%% of the ticks have no call chain, and are missing from their "
			     "callers' totals.",
			     percent_of(without, profile->total));
}

static void note_own_ticks(struct tally *notes, const struct profile *profile)
{
	unsigned percent = percent_of(ticks_of_reading(profile), busy_ticks(profile));

	if (percent >= MANY_OWN_PERCENT)
		tally_printf(notes,
			     "%u%% of the busy ticks %s kticks' own: reading /proc/profile waits "
			     "for every CPU, in smp_call_function and the like. A longer window or "
			     "a larger shift costs less.",
			     percent, profile->facts.own_ms ? "are" : "may be");
}

static void note_hypercalls(struct tally *notes, const struct profile *profile)
{
	for (size_t i = 0; i < profile->function_count; i++) {
		const struct function *function = &profile->functions[i];
		unsigned idle_percent;

		if (!(function->roles & ROLE_MAY_IDLE) ||
		    percent_of(function->ticks, profile->total) < MANY_HYPERCALLS_PERCENT)
			continue;
		if (estimate_idle_hypercalls(profile, &idle_percent))
			tally_printf(notes,
				     "%s is both idle and every other hypercall. By /proc/stat "
				     "about %u%% of it was idle, so it counts as %s.",
				     function->name, idle_percent,
				     function_is_idle(function) ? "idle" : "busy");
		else
			tally_printf(notes,
				     "%s is both idle and every other hypercall. Without "
				     "/proc/stat, nothing tells which.",
				     function->name);
	}
}

void add_source_notes(struct tally *notes, const struct profile *profile)
{
	const struct facts *facts = &profile->facts;

	warnings_put_in_words(notes, &profile->warnings, "");
	note_missing_time(notes, profile);
	note_own_ticks(notes, profile);
	note_hypercalls(notes, profile);
	if (facts->wants_chains && !source_can(facts->source, IS_LISTING) &&
	    !has_register_callers(profile) &&
	    !warnings_have(&profile->warnings, WARNING_NO_CALLERS))
		note_chains(notes, profile);
	if (facts->kernel.mode == MODE_KVM)
		tally_intern(notes,
			     "VM exits are counted at the guest's addresses, so the names hold "
			     "only if the guest runs this very kernel at the same address.");
	note_nameless_ticks(notes, profile);
	note_outside_ticks(notes, profile);
}

void add_notes(struct tally *notes, const struct profile *profile, const struct view *view)
{
	const char *unit = unit_of(profile->facts.kernel.mode);

	if (!profile->facts.source) {
		add_source_notes(notes, profile);
		return;
	}
	if (profile->total == 0)
		tally_printf(notes, "No %s were counted. Measure for longer, or under load.", unit);
	else if (profile->total < FEW_TICKS && !profile->facts.has_only_shares)
		tally_printf(notes,
			     "Too few %s (%" PRIu64 ") to trust the order. Measure for longer.",
			     unit, profile->total);
	add_source_notes(notes, profile);
	note_shared(notes, profile);
	if (view->by == BY_FUNCTION && counts_time(profile))
		note_top_function(notes, profile, *view);
}
