#include "logger/judge.h"

#include "history/health.h"

/* Of one alarm that goes on, so that it does not push out the snapshots of earlier ones. */
#define MOST_KEPT_IN_A_ROW 5

static void record_alarms(struct judge *judge, struct profile *interval)
{
	struct findings findings;

	classify(judge->classifier, interval, NULL, NULL);
	diagnose(&findings, interval);
	for (size_t i = 0; i < findings.count; i++)
		if (findings.list[i].is_alarm)
			alarms_add(&interval->alarms, alarm_of(&findings.list[i]));
	interval->alarms.is_judged = true;
	findings_deinit(&findings);
}

bool judge_interval(struct judge *judge, struct profile *interval)
{
	const struct alarms *alarms = &interval->alarms;
	struct tally earlier = judge->earlier;
	size_t known = earlier.count;

	if (!alarms->is_judged)
		record_alarms(judge, interval);
	judge->earlier = (struct tally){ 0 };
	for (size_t i = 0; i < alarms->count; i++) {
		const struct alarm *alarm = &alarms->list[i];

		tally_printf(&earlier, "%s %s", alarm->id, alarm->subject);
		tally_printf(&judge->earlier, "%s %s", alarm->id, alarm->subject);
	}
	judge->kept_in_a_row = earlier.count > known ? 1 : judge->kept_in_a_row + 1;
	tally_deinit(&earlier);
	return alarms->count > 0 && judge->kept_in_a_row <= MOST_KEPT_IN_A_ROW;
}
