#include "history/incidents.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/memory.h"
#include "base/parse.h"
#include "log/span.h"

/* When a link fails, these come with it or after it. */
#define OUTAGE "link-down no-route neighbour-silent unexplained-loss " INCIDENT_STOPPED
/* A logger that is only restarted misses less. */
#define SHORTEST_PAUSE_MS 10000
/* A logger that is stopped leaves a last interval that may be mostly its own work. */
#define LONGEST_SLIVER_MS 5000
/* Of a reboot or a gap, the command shows so many intervals before and after. */
#define SURROUNDINGS 5

/* What is wrong in one interval. The id is NULL if nothing is. */
struct trouble {
	const char *id;
	const struct interval *interval;
	const struct alarm *alarm; /* NULL for what is not one */
	size_t flow;               /* that has stopped, or NOT_FOUND */
};

struct finder {
	struct incidents *incidents;
	const struct timeline *timeline;
	const struct normal *normal;
	const char *folder;
	struct trouble *troubles; /* for each interval */
};

void incidents_deinit(struct incidents *incidents)
{
	for (size_t i = 0; i < incidents->count; i++)
		finding_deinit(&incidents->list[i]);
	free(incidents->list);
	*incidents = (struct incidents){ 0 };
}

static const struct health *health_at(const struct finder *finder, size_t index)
{
	return &finder->timeline->intervals[index].health;
}

/* Whether an outage begins there. Traffic that only ebbs away, as at night, has not stopped. */
static bool stops_at(const struct finder *finder, size_t index, size_t flow)
{
	uint64_t before = 0;

	if (!has_fallen(finder->normal, health_at(finder, index), flow) ||
	    (index > 0 && has_fallen(finder->normal, health_at(finder, index - 1), flow)))
		return false;
	/* It may have stopped early in the interval before. */
	for (size_t back = 1; back <= 2 && back <= index; back++)
		before = max_u64(before, health_value(health_at(finder, index - back), flow));
	return index == 0 || before >= finder->normal->usual[flow].middle / 4;
}

/* The first flow whose outage begins there, or NOT_FOUND. */
static size_t stopping_flow(const struct finder *finder, size_t index)
{
	for (size_t flow = FIRST_FLOW; flow < finder->normal->measure_count; flow++)
		if (stops_at(finder, index, flow))
			return flow;
	return NOT_FOUND;
}

static bool has_spike(const struct normal *normal, const struct health *health)
{
	return normal_departure(normal, health, MEASURE_CPU_BUSY) > 0 &&
	       health->values[MEASURE_CPU_BUSY] >=
		       normal->usual[MEASURE_CPU_BUSY].middle + LEAP_OF_LOAD;
}

static bool is_sliver(const struct timeline *timeline, size_t index)
{
	return index > 0 &&
	       interval_ms(&timeline->intervals[index]) <
		       min_u64(LONGEST_SLIVER_MS, interval_ms(&timeline->intervals[index - 1]) / 2);
}

static struct trouble trouble_at(const struct finder *finder, size_t index)
{
	const struct health *health = health_at(finder, index);
	struct trouble trouble = { NULL, &finder->timeline->intervals[index],
				   new_alarm(finder->normal, health),
				   index > 0 ? finder->troubles[index - 1].flow : NOT_FOUND };

	if (is_sliver(finder->timeline, index))
		return (struct trouble){ .flow = NOT_FOUND };
	if (trouble.flow == NOT_FOUND || !has_fallen(finder->normal, health, trouble.flow))
		trouble.flow = stopping_flow(finder, index);
	if (trouble.alarm)
		trouble.id = trouble.alarm->id;
	else if (trouble.flow != NOT_FOUND)
		trouble.id = INCIDENT_STOPPED;
	else if (has_spike(finder->normal, health))
		trouble.id = INCIDENT_BUSY;
	return trouble;
}

static bool is_vague(const struct trouble *trouble)
{
	return trouble->alarm ? alarm_is_vague(trouble->alarm) : equal(trouble->id, INCIDENT_BUSY);
}

/* A fault seldom starts with an interval, so it may look different in the first. */
static bool goes_on(const struct trouble *cause, const struct trouble *next)
{
	if (!next->id || next->interval->event == EVENT_REBOOT ||
	    next->interval->event == EVENT_PAUSE)
		return false;
	if (matches_any(OUTAGE, next->id) && matches_any(OUTAGE, cause->id))
		return true;
	if (equal(next->id, INCIDENT_STOPPED) || equal(cause->id, INCIDENT_STOPPED))
		return next->flow != NOT_FOUND && next->flow == cause->flow;
	return is_vague(next) || is_vague(cause) ||
	       health_find_alarm(&next->interval->health, cause->alarm) ||
	       health_find_alarm(&cause->interval->health, next->alarm);
}

/* How well an interval's trouble explains an incident. */
static unsigned rank_of(const struct trouble *trouble)
{
	if (equal(trouble->id, "link-down"))
		return 4;
	if (!trouble->alarm)
		return equal(trouble->id, INCIDENT_STOPPED) ? 2 : 0;
	return is_vague(trouble) ? 1 : 3;
}

/* So that neither the shell nor kticks takes it for anything else, such as an option. */
static void add_folder(struct text *out, const char *folder, bool is_first_word)
{
	bool is_plain = folder[strspn(folder, PLAIN_CHARACTERS "/")] == '\0';

	text_add(out, is_plain ? "" : "'");
	text_add(out, folder[0] == '-' || (is_first_word && !strchr(folder, '/')) ? "./" : "");
	for (; *folder; folder++) {
		if (*folder == '\'')
			text_add(out, "'\\'");
		text_add_char(out, *folder);
	}
	text_add(out, is_plain ? "" : "'");
}

/* Whole seconds are easier to read. They are inside the span, to keep its neighbours out. */
static void add_span(struct text *out, uint64_t start_ms, uint64_t end_ms)
{
	const uint64_t half_day_ms = 43200000;
	uint64_t since = (start_ms + 999) / 1000 * 1000, until = end_ms / 1000 * 1000;
	struct short_text first = local_time(since), last = local_time(until);
	const size_t date = strlen("2026-01-31");

	if (since >= until || other_occurrence(since) || other_occurrence(until)) {
		text_printf(out, " --since %s --until %s", utc_time(start_ms).text,
			    utc_time(end_ms).text);
		return;
	}
	first.text[date] = last.text[date] = 'T';
	text_printf(out, " --since %s --until %s", first.text,
		    last.text + (until - since < half_day_ms ? date + 1 : 0));
}

/* Whether their dates would choose just those intervals. A router's clock may repeat itself. */
static bool dates_tell(const struct timeline *timeline, size_t first, size_t last)
{
	uint64_t start_ms = timeline->intervals[first].start_ms;
	uint64_t end_ms = timeline->intervals[last].end_ms;

	for (size_t i = 0; i < timeline->count; i++) {
		const struct interval *interval = &timeline->intervals[i];
		uint64_t middle_ms = interval->start_ms + interval_ms(interval) / 2;

		if (!interval_is_gap(interval) &&
		    (start_ms <= middle_ms && middle_ms < end_ms) != (first <= i && i <= last))
			return false;
	}
	return !timeline->may_lack_same_dates;
}

/* Its command shows the intervals from `first` to `last`. */
static struct finding *add_incident(const struct finder *finder, const char *id, size_t first,
				    size_t last)
{
	const struct interval *from = &finder->timeline->intervals[first],
			      *to = &finder->timeline->intervals[last];
	bool is_event = matches_any(INCIDENT_REBOOT " " INCIDENT_GAP, id);
	struct incidents *incidents = finder->incidents;
	struct finding *incident;

	incidents->list = grow(incidents->list, incidents->count, sizeof *incident);
	incident = &incidents->list[incidents->count++];
	*incident = (struct finding){ id, copy_string(""), CLASS_FACT, .is_alarm = true };
	incident->start_ms = from->start_ms;
	incident->end_ms = to->end_ms;
	text_add(&incident->command, is_event ? "kticks --timeline " : "kticks triage ");
	add_folder(&incident->command, finder->folder, is_event);
	if (dates_tell(finder->timeline, first, last))
		add_span(&incident->command, from->start_ms, to->end_ms);
	else
		text_printf(&incident->command,
			    " --since " INTERVAL_PREFIX "%" PRIu64 " --until " INTERVAL_PREFIX
			    "%" PRIu64,
			    from->first, to->last);
	return incident;
}

static void describe_alarm(struct finding *incident, const struct alarm *alarm)
{
	size_t class = find_word(class_names, CLASS_COUNT, alarm->class);

	set_subject(incident, alarm->subject);
	incident->class = class == NOT_FOUND ? CLASS_SYMPTOM : (enum finding_class) class;
	text_add(&incident->title, alarm->title);
}

static void describe_flow(struct finding *incident, const struct finder *finder, size_t flow)
{
	const char *key = tally_string(&finder->timeline->names.flows, flow - FIRST_FLOW);

	set_subject(incident, key + 1);
	incident->class = CLASS_LOSS;
	text_printf(&incident->title, "%s stopped %s", key + 1,
		    key[0] == 'r' ? "receiving" : "sending");
}

static void describe_spike(struct finding *incident, const struct normal *normal,
			   const struct interval *interval)
{
	bool is_process = interval->health.process &&
			  normal_departure(normal, &interval->health, MEASURE_CPU_USER) > 0;
	const char *culprit = is_process ? interval->health.process : interval->top_subsystem;

	set_subject(incident, culprit ? culprit : "CPU");
	incident->class = CLASS_SYMPTOM;
	text_printf(&incident->title, "A spike of load, most in %s",
		    culprit ? culprit : "what has no ticks");
}

/* For the intervals from `first` up to `end`. */
static void add_trouble(const struct finder *finder, struct trouble trouble, size_t first,
			size_t end)
{
	const struct normal *normal = finder->normal;
	struct finding *incident = add_incident(finder, trouble.id, first, end - 1);

	if (trouble.alarm)
		describe_alarm(incident, trouble.alarm);
	else if (trouble.flow != NOT_FOUND)
		describe_flow(incident, finder, trouble.flow);
	else
		describe_spike(incident, normal, trouble.interval);
	/* The middle is the least likely to be half calm. */
	describe_against_normal(&incident->evidence, normal,
				health_at(finder, first + (end - first - 1) / 2), false);
	if (incident->evidence.length == 0 && trouble.flow != NOT_FOUND)
		text_printf(&incident->evidence, "it normally passes %s packets/s",
			    short_number(normal->usual[trouble.flow].middle / RATE_SCALE).text);
	if (incident->evidence.length == 0)
		text_add(&incident->evidence, "load and traffic are much as usual");
}

static bool raises_anew(const struct finder *finder, size_t index, const struct alarm *alarm)
{
	const struct alarm *own = health_find_alarm(health_at(finder, index), alarm);

	return own && !alarm_is_vague(own) && !is_standing_alarm(finder->normal, own);
}

/* Whether an alarm is a fault of its own, beside the cause of the incident that it falls in. */
static bool is_apart(const struct alarm *alarm, const struct trouble *cause)
{
	if (cause->alarm && alarm->id == cause->alarm->id)
		return alarm->subject != cause->alarm->subject;
	return !matches_any(OUTAGE, alarm->id) || !matches_any(OUTAGE, cause->id);
}

static void add_overlapping(const struct finder *finder, const struct trouble *cause, size_t first,
			    size_t end)
{
	for (size_t i = first; i < end; i++) {
		for (const struct alarm *alarm = health_at(finder, i)->alarms; alarm->id; alarm++) {
			struct trouble trouble = { alarm->id, NULL, alarm, NOT_FOUND };
			size_t after = i;

			if (!is_apart(alarm, cause) ||
			    (i > first && raises_anew(finder, i - 1, alarm)))
				continue;
			while (after < end && raises_anew(finder, after, alarm))
				after++;
			if (after > i)
				add_trouble(finder, trouble, i, after);
		}
	}
}

/* Flows that stop together, or with a link, are one outage. Any other is a fault of its own. */
static void add_other_outages(const struct finder *finder, const struct trouble *cause,
			      size_t first, size_t end)
{
	for (size_t i = matches_any(OUTAGE, cause->id) ? first + 2 : first; i < end; i++) {
		size_t flow = stopping_flow(finder, i), after = i;

		if (flow == NOT_FOUND || is_sliver(finder->timeline, i))
			continue;
		while (after < finder->timeline->count &&
		       has_fallen(finder->normal, health_at(finder, after), flow))
			after++;
		add_trouble(finder, (struct trouble){ INCIDENT_STOPPED, .flow = flow }, i, after);
		for (size_t told = end; told < after; told++)
			if (finder->troubles[told].flow == flow && !finder->troubles[told].alarm)
				finder->troubles[told].id = NULL;
		i++;
	}
}

/* Returns the interval after the incident that starts at `first`. */
static size_t add_run(const struct finder *finder, size_t first)
{
	const struct trouble *troubles = finder->troubles, *cause = &troubles[first];
	size_t end = first + 1;

	for (; end < finder->timeline->count && goes_on(cause, &troubles[end]); end++)
		if (rank_of(&troubles[end]) > rank_of(cause))
			cause = &troubles[end];
	add_trouble(finder, *cause, first, end);
	add_overlapping(finder, cause, first, end);
	add_other_outages(finder, cause, first, end);
	return end;
}

/* The readable interval that lies up to SURROUNDINGS from this one, in that direction. */
static size_t reach_from(const struct timeline *timeline, size_t index, bool is_forwards)
{
	size_t reached = index;

	for (size_t step = 1;
	     step < SURROUNDINGS && (is_forwards ? ++index < timeline->count : index-- > 0); step++)
		reached = interval_is_gap(&timeline->intervals[index]) ? reached : index;
	return reached;
}

/* For a reboot, a pause or a gap, which lie between their neighbours. */
static void add_event(const struct finder *finder, size_t index)
{
	const struct timeline *timeline = finder->timeline;
	const struct interval *all = timeline->intervals, *interval = &all[index];
	bool is_reboot = interval->event == EVENT_REBOOT;
	size_t before = index, after = index;
	uint64_t start_ms, end_ms;
	struct finding *incident;

	if (interval->event == EVENT_NONE || interval->event == EVENT_RESET ||
	    (interval_is_gap(interval) && index > 0 && interval_is_gap(interval - 1)))
		return;
	while (before > 0 && interval_is_gap(&all[--before]))
		continue;
	while (after + 1 < timeline->count && interval_is_gap(&all[after]))
		after++;
	end_ms = interval_is_gap(&all[after]) ? all[before].end_ms : all[after].start_ms;
	start_ms = interval_is_gap(&all[before]) ? end_ms : all[before].end_ms;
	if (interval->event == EVENT_PAUSE &&
	    end_ms < start_ms + min_u64(SHORTEST_PAUSE_MS, interval_ms(interval)))
		return;
	incident = add_incident(
		finder, is_reboot ? INCIDENT_REBOOT : INCIDENT_GAP,
		reach_from(timeline, interval_is_gap(&all[before]) ? after : before, false),
		reach_from(timeline, interval_is_gap(&all[after]) ? before : after, true));
	incident->start_ms = start_ms;
	incident->end_ms = end_ms;
	text_add(&incident->title, is_reboot ? "The machine rebooted" : "A gap in the log");
	text_add(&incident->evidence,
		 interval_is_gap(interval) ? interval->top : "nothing was logged in between");
}

/* One that most of the log raises is told once, from its first interval to its last. */
static void add_standing_alarm(const struct finder *finder, const struct alarm *alarm, size_t first)
{
	size_t last = finder->timeline->count - 1;
	struct finding *incident;

	while (!health_find_alarm(health_at(finder, last), alarm))
		last--;
	incident = add_incident(finder, alarm->id, first, last);
	describe_alarm(incident, alarm);
	text_add(&incident->evidence, "that is so for most of this log");
}

static void add_standing_alarms(const struct finder *finder)
{
	struct tally told = { 0 };

	for (size_t i = 0; i < finder->timeline->count; i++) {
		const struct alarm *first = health_at(finder, i)->alarms;

		for (const struct alarm *alarm = first; alarm->id; alarm++) {
			const char *key[] = { alarm->id, alarm->subject };

			if (tally_find(&told, key, sizeof key) != NOT_FOUND ||
			    (alarm != first && alarm_is_vague(alarm)) ||
			    !is_standing_alarm(finder->normal, alarm))
				continue;
			tally_add(&told, key, sizeof key, 0);
			add_standing_alarm(finder, alarm, i);
		}
	}
	tally_deinit(&told);
}

void find_incidents(struct incidents *incidents, const struct timeline *timeline,
		    const char *folder)
{
	struct finder finder = { incidents, timeline, &timeline->normal, folder,
				 allocate(timeline->count, sizeof *finder.troubles) };

	*incidents = (struct incidents){ 0 };
	for (size_t i = 0; i < timeline->count; i++)
		finder.troubles[i] = trouble_at(&finder, i);
	add_standing_alarms(&finder);
	for (size_t i = 0; i < timeline->count;) {
		add_event(&finder, i);
		i = finder.troubles[i].id ? add_run(&finder, i) : i + 1;
	}
	free(finder.troubles);
}
