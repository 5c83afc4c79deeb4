/* From a log folder to the sum of a span, and its timeline. */
#include "cli/load.h"
#include "log/span.h"
#include "profile/sum.h"

bool name_stored(struct run *run, struct profile *profile)
{
	if (profile->nameless_count == 0 || !has_option(run, OPTION(MAP)))
		return true;
	run->late_names.maps = &run->options.maps;
	if (!late_names_apply(&run->late_names, profile, &run->error))
		return false;
	classify(&run->classifier, profile, &run->late_names.symbols, NULL);
	return true;
}

struct log_loader {
	struct run *run;
	const struct profile *result;
	struct timeline *timeline;
	struct sum sum;
	struct warnings gaps, doubts; /* about the log, and not its intervals */
};

static bool prepare(const struct log_loader *loader, struct profile *profile)
{
	if (!name_stored(loader->run, profile))
		return false;
	if (loader->timeline)
		classify(&loader->run->classifier, profile, NULL, NULL);
	return true;
}

static bool add_to_normal(void *context, struct log_entry *entry, struct error *error)
{
	struct log_loader *loader = context;

	(void)error;
	if (!prepare(loader, &entry->profile))
		return false;
	timeline_add_to_normal(loader->timeline, &entry->profile);
	return true;
}

static bool add_interval(void *context, struct log_entry *entry, struct error *error)
{
	struct log_loader *loader = context;

	show_progress("intervals read", loader->sum.parts);
	if (!prepare(loader, &entry->profile) ||
	    !sum_add(&loader->sum, &entry->profile, entry->path, error))
		return false;
	if (loader->timeline)
		timeline_add(loader->timeline, entry, &loader->run->options.view);
	return true;
}

static bool count_interval(void *context, struct log_entry *entry, struct error *error)
{
	(void)entry, (void)error;
	((struct log_loader *)context)->timeline->charted_count++;
	return true;
}

static void add_gap(void *context, const char *problem)
{
	struct log_loader *loader = context;

	if (loader->timeline)
		timeline_add_gap(loader->timeline, problem);
	add_warning(&loader->gaps, WARNING_GAP, problem);
}

static void start_afresh(void *context)
{
	struct log_loader *loader = context;

	if (loader->timeline)
		timeline_clear(loader->timeline);
	warnings_deinit(&loader->gaps);
	sum_deinit(&loader->sum);
	loader->sum.forgets_offsets = loader->result->forgets_offsets;
	loader->sum.forgets_labels = loader->result->forgets_labels;
}

bool load_log(struct run *run, const char *folder, struct loaded *loaded)
{
	struct profile *profile = &loaded->profile;
	struct timeline *timeline = loaded->timeline;
	struct log_loader loader = { .run = run, .result = profile, .timeline = timeline };
	struct log_visitor sampler = { &loader, .interval = add_to_normal };
	struct log_visitor counter = { &loader, count_interval, add_gap, start_afresh,
				       &loader.doubts };
	struct log_visitor visitor = { &loader, add_interval, add_gap, start_afresh,
				       &loader.doubts };
	struct log_span span = { run->options.text[OPTION_SINCE], run->options.text[OPTION_UNTIL],
				 loaded->takes_rest };
	bool ok;

	/* A page shares its room out among the intervals, so it must know their number. */
	if (timeline && run->format->medium == FOR_PAGE)
		log_visit_span(folder, span, &counter, &run->error);
	start_afresh(&loader);
	run->classifier.roles_only &= !timeline;
	ok = (!timeline || log_visit_sample(folder, NORMAL_SAMPLE, &sampler, &run->error)) &&
	     log_visit_span(folder, span, &visitor, &run->error) &&
	     sum_finish(&loader.sum, profile, &run->error);
	if (timeline) {
		timeline->may_lack_same_dates = span_is_by_position(span);
		normal_settle(&timeline->normal);
		timeline_rescale(timeline, profile->facts.period_ns);
	}
	/* Stored alarms belong to single intervals. Their sum is judged afresh. */
	alarms_deinit(&profile->alarms);
	classify(&run->classifier, profile, NULL, NULL);
	warnings_add_all(&profile->warnings, &loader.doubts);
	warnings_add_all(&profile->warnings, &loader.gaps);
	warnings_deinit(&loader.doubts);
	warnings_deinit(&loader.gaps);
	sum_deinit(&loader.sum);
	return ok;
}
