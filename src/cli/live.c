#include "cli/live.h"

#include <errno.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/outfile.h"
#include "base/parse.h"
#include "cli/machine.h"
#include "profile/assemble.h"
#include "sources/histogram.h"

#define UNASKED_WINDOW_MS 3000
/* How long COMMAND has to end after a signal: first by itself, and then once it is sure to have it.
 */
#define CHILD_GRACE_MS 200
#define CHILD_PATIENCE_MS 2000

/* What runs for months should cost little, and a minute still gets 11,820 samples from each CPU. */
#define LONG_INTERVAL_MS 60000
#define LONG_INTERVAL_RATE_HZ 197

static uint64_t rate_for(const struct run *run, bool is_series)
{
	if (has_option(run, OPTION(RATE)))
		return run->options.number[OPTION_RATE];
	return is_series && interval_of(run) >= LONG_INTERVAL_MS ? LONG_INTERVAL_RATE_HZ
								 : DEFAULT_RATE_HZ;
}

static struct meter_options meter_options_for(const struct run *run, struct profile *window,
					      bool is_series)
{
	return (struct meter_options){
		.window = window,
		.search = search_for(run, DETAIL_SYMBOLS),
		.source = { .root = run->root,
			    .rate_hz = rate_for(run, is_series),
			    .cpus = run->options.view.filters[BY_CPU],
			    .callers = has_option(run, OPTION(CALLERS)),
			    .cheap_callers = likes_chains(run),
			    .contexts = view_needs_context(&run->options.view) },
		.survives_reset = is_series,
		.scope = has_option(run, OPTION(NET_PROFILE)) ? SCOPE_CLEARING : scope_of(run),
	};
}

static bool try_source(struct run *run, struct meter *meter, const struct meter_options *options,
		       const struct source *source)
{
	meter_deinit(meter);
	return meter_open(meter, options, source, &run->error);
}

/*
 * A source that was only preferred gives way to the histogram, which can do with a map where the
 * kernel hides its addresses. Triage has much to say even without ticks.
 */
static bool open_meter(struct run *run, struct meter *meter, struct profile *window, bool is_series)
{
	struct meter_options options = meter_options_for(run, window, is_series);
	const struct source *source = NULL;
	bool ok = pick_source(run, true, &source) && try_source(run, meter, &options, source);
	bool is_free =
		!run->is_misused && !has_option(run, OPTION(SOURCE)) && !abilities_asked_for(run);

	if (!ok && is_free && source_can(source, IS_EXACT) && has_histogram(run->root))
		ok = try_source(run, meter, &options, &histogram_source);
	if (!ok && is_free && can_do_without_ticks(run) && !has_option(run, OPTION(MAP)) &&
	    check_proc_is_mounted(run->root, &run->error))
		ok = try_source(run, meter, &options, NULL);
	return ok && check_output_is_no_input(run) && catch_signals(&run->error);
}

static bool read_meter(struct run *run, struct meter *meter)
{
	struct profile *profile = meter->options.window;

	if (!meter_read(meter, &run->error))
		return false;
	if (!meter->source)
		add_warning(&profile->warnings, WARNING_NO_SOURCE, NULL);
	if (run->options.view.filters[BY_CPU])
		add_warning(&profile->warnings, WARNING_SOME_CPUS,
			    run->options.view.filters[BY_CPU]);
	classify(&run->classifier, profile, &meter->names.symbols, run->root);
	/* Without --callers, drop chains that served only to tell the contexts. Getting none is
	 * then no fault to report. */
	if (profile->facts.wants_chains && !has_option(run, OPTION(CALLERS)) &&
	    !(likes_chains(run) && profile->chains.count > 0))
		profile_forget_chains(profile);
	return true;
}

static bool child_ends_by(struct run *run, struct meter *meter, pid_t child, uint64_t deadline_ms)
{
	while (!child_has_ended(child, &run->status)) {
		enum wake wake = wait_until(deadline_ms, meter, NO_KEYBOARD);

		if (wake == WAKE_DEADLINE || (wake == WAKE_STOP && deadline_ms == UINT64_MAX))
			return false;
	}
	return true;
}

/* Ctrl-C reaches the whole process group, and then COMMAND must not get it again from us. */
static void pass_signal_on(pid_t child, pid_t *witness)
{
	if (!witness_dismiss(witness) || getpgid(child) != getpgid(0))
		kill(child, stop_signal());
}

static void await_child(struct run *run, struct meter *meter, pid_t child, pid_t *witness)
{
	if (child_ends_by(run, meter, child, UINT64_MAX) ||
	    child_ends_by(run, meter, child, steady_ms() + CHILD_GRACE_MS))
		return;
	pass_signal_on(child, witness);
	if (!child_ends_by(run, meter, child, steady_ms() + CHILD_PATIENCE_MS))
		run->status = 128 + stop_signal();
}

static bool run_child(struct run *run, struct meter *meter, char **command)
{
	bool results_need_stdout =
		(is_standard_output(run->output) || is_open_as(STDOUT_FILENO, run->output)) &&
		(run->format->medium != FOR_SCREEN || !(run->command->options & OPTION(FORMAT)));
	struct child_streams streams = { INHERIT, results_need_stdout ? STDERR_FILENO : INHERIT,
					 INHERIT };
	pid_t child, witness = witness_start();

	catch_signal(SIGCHLD);
	run->child_failed_to_start = !child_start(&child, command, &streams, &run->error);
	if (run->child_failed_to_start)
		run->status = run->error.number == ENOENT ? 127 : 126;
	else
		await_child(run, meter, child, &witness);
	witness_dismiss(&witness);
	return !run->child_failed_to_start;
}

static bool measure_window(struct run *run, const struct what *what, struct profile *profile,
			   struct symbols *symbols)
{
	uint64_t window_ms = what->kind == WHAT_RUNNING ? UNASKED_WINDOW_MS : what->window_ms;
	struct meter meter = { 0 };
	bool ok = open_meter(run, &meter, profile, false);

	if (ok && what->kind == WHAT_RUNNING)
		say("%ssampling the kernel for %d seconds; -d sets the time",
		    has_histogram(run->root) ? "" : "there is no /proc/profile, so ",
		    UNASKED_WINDOW_MS / 1000);
	if (ok && what->kind == WHAT_COMMAND)
		ok = run_child(run, &meter, what->command);
	else if (ok)
		wait_until(meter.start_ms + window_ms, &meter, NO_KEYBOARD);
	ok = ok && read_meter(run, &meter);
	*symbols = meter.names.symbols;
	meter.names.symbols = (struct symbols){ 0 };
	meter_deinit(&meter);
	return ok;
}

static bool measure_since_boot(struct run *run, enum detail detail, struct profile *profile,
			       struct symbols *symbols)
{
	struct search search = search_for(run, detail);
	struct reading now = { 0 };
	bool ok;

	search.names_can_wait = true;
	ok = histogram_read_root(&now.samples, run->root, &run->error) &&
	     reading_describe_live(&now, run->root, scope_of(run), &run->error) &&
	     profile_resolve(profile, symbols, &search, &now, NULL, &run->error);

	if (ok)
		classify(&run->classifier, profile, symbols, run->root);
	reading_deinit(&now);
	return ok;
}

bool measure_live(struct run *run, const struct what *what, enum detail detail,
		  struct profile *profile, struct symbols *symbols)
{
	const struct source *source = NULL;

	if (what->kind == WHAT_RUNNING && !pick_source(run, false, &source))
		return false;
	return source_can(source, IS_CUMULATIVE) ? measure_since_boot(run, detail, profile, symbols)
						 : measure_window(run, what, profile, symbols);
}

/* Deadlines are multiples of the interval, so they do not drift, and late ones are skipped. */
static uint64_t next_deadline(uint64_t origin_ms, uint64_t interval_ms)
{
	return origin_ms + ((steady_ms() - origin_ms) / interval_ms + 1) * interval_ms;
}

/* False if the series is to end without another interval. */
static bool wait_out_interval(struct run *run, struct series *series, struct meter *meter,
			      uint64_t *origin_ms)
{
	uint64_t deadline_ms = next_deadline(*origin_ms, series->interval_ms);

	for (;;) {
		enum wake wake = wait_until(deadline_ms, meter, series->keyboard);
		uint64_t interval_ms = series->interval_ms;

		if (wake == WAKE_DEADLINE || wake == WAKE_STOP)
			return true;
		if (!IS_FULL_BUILD || !series->attend)
			continue;
		if (!series->attend(run, series->context, wake))
			return false;
		if (series->interval_ms != interval_ms) {
			deadline_ms = max_u64(meter->start_ms + series->interval_ms, steady_ms());
			*origin_ms = deadline_ms;
		}
		/* A key that is held down must not hold up the interval. */
		if (steady_ms() >= deadline_ms)
			return true;
	}
}

static enum verdict take_interval(struct run *run, struct series *series, struct meter *meter)
{
	enum verdict verdict = GIVE_UP;

	if (read_meter(run, meter)) {
		verdict = series->take(run, series->context, meter->options.window);
	} else if (series->is_unattended) {
		say("%s; trying again at the next interval", text_string(&run->error.message));
		verdict = TRY_AGAIN_LATER;
	}
	if (verdict == GO_ON)
		meter_advance(meter);
	return verdict;
}

bool measure_series(struct run *run, enum detail detail, struct series *series)
{
	uint64_t left =
		has_option(run, OPTION(COUNT)) ? run->options.number[OPTION_COUNT] : UINT64_MAX;
	struct meter meter = { 0 };
	struct profile window = { .drops_offsets = detail < DETAIL_OFFSETS };
	enum verdict verdict = open_meter(run, &meter, &window, true) ? GO_ON : GIVE_UP;
	uint64_t origin = meter.start_ms;

	series->interval_ms = interval_of(run);
	if (IS_FULL_BUILD && verdict == GO_ON && series->attend)
		series->attend(run, series->context, WAKE_REDRAW);
	while (verdict == GO_ON || verdict == TRY_AGAIN_LATER) {
		if (!wait_out_interval(run, series, &meter, &origin))
			break;
		verdict = take_interval(run, series, &meter);
		if (--left == 0 || stop_signal())
			break;
	}
	meter_deinit(&meter);
	profile_deinit(&window);
	return verdict == GO_ON || verdict == ALL_DONE;
}
