#include "cli/live.h"

#include <errno.h>
#include <unistd.h>

#include "analysis/own_work.h"
#include "base/child.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/outfile.h"
#include "cli/machine.h"
#include "profile/assemble.h"
#include "sources/histogram.h"
#include "system/kernel_files.h"

#define UNASKED_WINDOW_MS 3000
/* How long COMMAND has to end after a signal: by itself, and then once it is sure to have it. */
#define CHILD_GRACE_MS 200
#define CHILD_PATIENCE_MS 2000
/* COMMAND waits this long for the symbols, so that most wrong maps are refused before it runs. */
#define COMMAND_WAITS_MS 1000

/* What runs for months should cost little, and a minute still gets 11,820 samples from each CPU. */
#define LONG_INTERVAL_MS 60000
#define LONG_INTERVAL_RATE_HZ 197
/* Call chains make each sample cost over twice as much, and 600 give a share to within 2 points. */
#define LONG_INTERVAL_WITH_CHAINS_MS 5000
#define LONG_INTERVAL_WITH_CHAINS_RATE_HZ 127

static uint64_t rate_for(const struct run *run, bool is_series)
{
	uint64_t interval_ms = is_series ? length_ms(run, OPTION_INTERVAL) : 0;

	if (has_option(run, OPTION(RATE)))
		return run->options.number[OPTION_RATE];
	if (has_trait(run, GIVES_UP_TICKS) && interval_ms >= LONG_INTERVAL_WITH_CHAINS_MS)
		return LONG_INTERVAL_WITH_CHAINS_RATE_HZ;
	return interval_ms >= LONG_INTERVAL_MS ? LONG_INTERVAL_RATE_HZ : DEFAULT_RATE_HZ;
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
			    .cheap_callers = run->likes_chains,
			    .contexts = view_needs_context(&run->options.view) },
		.is_series = is_series,
		.asked_ms = steady_ms(),
		.scope = has_option(run, OPTION(NET_PROFILE)) ? SCOPE_CLEARING : run->scope,
	};
}

/* One window, or a series of them. */
struct session {
	struct run *run;
	uint64_t window_ms; /* of the first */
	char **command;     /* which sets the window instead; may be NULL */
	pid_t child, witness;
	bool has_tried_command, child_has_ended;
	struct meter meter; /* last, since code that reaches past it is longer */
};

static void start_command(struct session *session)
{
	struct run *run = session->run;
	bool results_need_stdout =
		(is_standard_output(run->output) || is_open_as(STDOUT_FILENO, run->output)) &&
		(run->format->medium != FOR_SCREEN || !(run->command->options & OPTION(FORMAT)));
	struct child_streams streams = { INHERIT, results_need_stdout ? STDERR_FILENO : INHERIT,
					 INHERIT };

	session->has_tried_command = true;
	session->witness = witness_start();
	catch_signal(SIGCHLD);
	if (!meter_restart(&session->meter, &run->error))
		return;
	run->child_failed_to_start =
		!child_start(&session->child, session->command, &streams, &run->error);
	if (run->child_failed_to_start) {
		run->status = run->error.number == ENOENT ? 127 : 126;
		session->child = 0;
	}
}

static bool has_command_ended(struct session *session)
{
	if (session->child && !session->child_has_ended)
		session->child_has_ended = child_has_ended(session->child, &session->run->status);
	return session->child_has_ended;
}

/* The meter asks this while it reads symbols. */
static bool is_over(void *context)
{
	struct session *session = context;

	if (session->command && !session->has_tried_command && !stop_signal() &&
	    steady_ms() >= session->meter.start.ms + COMMAND_WAITS_MS)
		start_command(session);
	return stop_signal() || has_command_ended(session);
}

static bool try_source(struct session *session, const struct meter_options *options,
		       const struct source *source)
{
	struct meter *meter = &session->meter;
	struct error error = { 0 };

	meter_deinit(meter);
	if (!meter_open(meter, options, source, &session->run->error) ||
	    !catch_signals(&session->run->error))
		return false;
	meter->deadline_ms = session->command ? UINT64_MAX : meter->start.ms + session->window_ms;
	meter->is_over = is_over;
	meter->context = session;
	if (meter_read_symbols(meter, &error)) {
		error_deinit(&error);
		return true;
	}
	error_deinit(&session->run->error);
	session->run->error = error;
	return false;
}

/*
 * A source that was only preferred gives way to the histogram, which can do with a map where the
 * kernel hides its addresses. The counters have much to say even without ticks.
 */
static bool open_meter(struct session *session, struct profile *window, bool is_series)
{
	struct run *run = session->run;
	struct meter_options options = meter_options_for(run, window, is_series);
	const struct source *source = NULL;
	bool ok = pick_source(run, true, &source) && try_source(session, &options, source);
	bool is_free = !run->is_misused && !has_option(run, OPTION(SOURCE)) &&
		       !abilities_asked_for(run) && !session->has_tried_command && !stop_signal();

	options.asked_ms = steady_ms();
	if (!ok && is_free && source_can(source, IS_EXACT) && has_histogram(run->root))
		ok = try_source(session, &options, &histogram_source);
	if (!ok && (source ? is_free && can_do_without_names(run) : settles_for_counters(run)))
		ok = try_source(session, &options, NULL);
	return ok && check_output_is_no_input(run);
}

static bool read_meter(struct run *run, struct meter *meter)
{
	struct profile *profile = meter->options.window;
	struct own_time naming;

	if (!meter_read(meter, &run->error))
		return false;
	naming = own_time_between(meter->start.names, meter->end.names);
	if (!meter->source)
		add_warning(&profile->warnings, WARNING_NO_SOURCE, advice_for_ticks(run->root));
	else if (run->options.view.filters[BY_CPU])
		add_warning(&profile->warnings, WARNING_SOME_CPUS,
			    run->options.view.filters[BY_CPU]);
	classify(&run->classifier, profile, &meter->names.symbols, run->root);
	if (naming.user_ms + naming.kernel_ms > 0 && is_live_root(run->root) &&
	    profile->facts.kernel.mode <= MODE_TIMER)
		discount_reading_of_symbols(profile, naming);
	/* Without --callers, drop chains that served only to tell the contexts. Getting none is
	 * then no fault to report. */
	if (profile->facts.wants_chains && !has_option(run, OPTION(CALLERS)) &&
	    !(run->likes_chains && profile->chains.count > 0))
		profile_forget_chains(profile);
	return true;
}

static bool command_ends_by(struct session *session, uint64_t deadline_ms)
{
	while (!has_command_ended(session)) {
		enum wake wake = wait_until(deadline_ms, &session->meter, NO_KEYBOARD);

		if (wake == WAKE_DEADLINE || (wake == WAKE_STOP && deadline_ms == UINT64_MAX))
			return false;
	}
	return true;
}

static void await_command(struct session *session)
{
	if (command_ends_by(session, UINT64_MAX) ||
	    command_ends_by(session, steady_ms() + CHILD_GRACE_MS))
		return;
	/* Ctrl-C reaches the whole process group, and COMMAND must not get it again from us. */
	if (!witness_dismiss(&session->witness) || getpgid(session->child) != getpgid(0))
		kill(session->child, stop_signal());
	if (!command_ends_by(session, steady_ms() + CHILD_PATIENCE_MS))
		session->run->status = 128 + stop_signal();
}

/* A COMMAND that has begun runs to its end, even if the symbols have been refused since. */
static bool run_command(struct session *session, bool has_opened)
{
	if (has_opened && !session->has_tried_command && stop_signal())
		session->run->status = 128 + stop_signal();
	else if (has_opened && !session->has_tried_command)
		start_command(session);
	if (!has_opened)
		meter_deinit(&session->meter);
	if (session->child)
		await_command(session);
	witness_dismiss(&session->witness);
	return has_opened && (session->child || !session->has_tried_command);
}

static bool measure_window(struct run *run, struct loaded *loaded, bool is_unasked)
{
	struct session session = { run, .command = run->options.child };
	struct meter *meter = &session.meter;
	bool ok;

	session.window_ms = is_unasked ? UNASKED_WINDOW_MS : length_ms(run, OPTION_DURATION);
	ok = open_meter(&session, &loaded->profile, false);
	if (ok && is_unasked && !meter->source)
		say("counting for %d seconds; -d sets the time", UNASKED_WINDOW_MS / 1000);
	else if (ok && is_unasked)
		say("%ssampling the kernel for %d seconds; -d sets the time",
		    has_histogram(run->root) ? "" : "there is no /proc/profile, so ",
		    UNASKED_WINDOW_MS / 1000);
	if (session.command)
		ok = run_command(&session, ok);
	else if (ok)
		wait_until(meter->deadline_ms, meter, NO_KEYBOARD);
	ok = ok && read_meter(run, meter);
	loaded->symbols = meter->names.symbols;
	meter->names.symbols = (struct symbols){ 0 };
	meter_deinit(meter);
	return ok;
}

static bool measure_since_boot(struct run *run, struct loaded *loaded)
{
	struct search search = search_for(run, loaded->detail);
	struct reading now = { 0 };
	bool ok;

	search.names_can_wait = true;
	ok = histogram_read_root(&now.samples, run->root, &run->error) &&
	     reading_describe_live(&now, run->root, run->scope, &run->error) &&
	     profile_resolve(&loaded->profile, &loaded->symbols, &search, &now, NULL, &run->error);
	if (ok)
		classify(&run->classifier, &loaded->profile, &loaded->symbols, run->root);
	reading_deinit(&now);
	return ok;
}

bool measure_live(struct run *run, struct loaded *loaded)
{
	bool is_unasked = !run->options.child && length_ms(run, OPTION_DURATION) == 0;
	const struct source *source = NULL;

	if (is_unasked && !pick_source(run, false, &source) && !settles_for_counters(run))
		return false;
	return source_can(source, IS_CUMULATIVE) ? measure_since_boot(run, loaded)
						 : measure_window(run, loaded, is_unasked);
}

/* Deadlines are multiples of the interval, so they do not drift, and late ones are skipped. */
static uint64_t next_deadline(uint64_t origin_ms, uint64_t interval_ms)
{
	return origin_ms + ((steady_ms() - origin_ms) / interval_ms + 1) * interval_ms;
}

/* False if the series is to end without another interval. */
static bool wait_out_interval(struct series *series, struct meter *meter, uint64_t *origin_ms)
{
	for (;;) {
		enum wake wake = wait_until(meter->deadline_ms, meter, series->keyboard);
		uint64_t interval_ms = series->interval_ms;

		if (wake == WAKE_DEADLINE || wake == WAKE_STOP)
			return true;
		if (!IS_FULL_BUILD || !series->attend)
			continue;
		if (!series->attend(series->context, wake))
			return false;
		if (series->interval_ms != interval_ms) {
			meter->deadline_ms =
				max_u64(meter->start.ms + series->interval_ms, steady_ms());
			*origin_ms = meter->deadline_ms;
		}
		/* A key that is held down must not hold up the interval. */
		if (steady_ms() >= meter->deadline_ms)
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
	uint64_t taken = 0;
	struct session session = { run, .window_ms = length_ms(run, OPTION_INTERVAL) };
	struct meter *meter = &session.meter;
	struct profile window = { .forgets_offsets = detail < DETAIL_OFFSETS };
	enum verdict verdict = open_meter(&session, &window, true) ? GO_ON : GIVE_UP;
	uint64_t origin = meter->start.ms;

	series->keyboard = NO_KEYBOARD;
	series->interval_ms = session.window_ms;
	if (verdict == GO_ON && series->is_unattended && !meter->source)
		say("note: only counters will be kept: %s", advice_for_ticks(run->root));
	if (verdict == GO_ON && series->attend)
		series->attend(series->context, WAKE_REDRAW);
	while (verdict == GO_ON || verdict == TRY_AGAIN_LATER) {
		if (!wait_out_interval(series, meter, &origin))
			break;
		verdict = take_interval(run, series, meter);
		if (++taken == run->options.number[OPTION_COUNT] || stop_signal())
			break;
		meter->deadline_ms = next_deadline(origin, series->interval_ms);
	}
	meter_deinit(meter);
	profile_deinit(&window);
	return verdict == GO_ON || verdict == ALL_DONE;
}
