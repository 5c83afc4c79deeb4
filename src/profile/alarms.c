#include "profile/alarms.h"

#include <stdlib.h>

#include "base/memory.h"

/* What kticks 0.2.0 stored has a title, but no class and no magnitude. */
bool alarm_is_far_worse(const struct alarm *alarm, const struct alarm *other)
{
	return (other->class[0] || !other->title[0]) &&
	       alarm->magnitude > 3 * other->magnitude + 100;
}

void alarms_deinit(struct alarms *alarms)
{
	free(alarms->list);
	tally_deinit(&alarms->strings);
	*alarms = (struct alarms){ 0 };
}

void alarms_add(struct alarms *alarms, struct alarm alarm)
{
	struct tally *strings = &alarms->strings;
	size_t i = 0;

	alarm = (struct alarm){ tally_intern(strings, alarm.id), tally_intern(strings, alarm.title),
				tally_intern(strings, alarm.subject),
				tally_intern(strings, alarm.class), alarm.magnitude };
	while (i < alarms->count &&
	       (alarms->list[i].id != alarm.id || alarms->list[i].subject != alarm.subject))
		i++;
	if (i < alarms->count) {
		alarms->list[i].magnitude = max_u64(alarms->list[i].magnitude, alarm.magnitude);
	} else if (i < MOST_ALARMS) {
		alarms->list = grow(alarms->list, i, sizeof alarm);
		alarms->list[alarms->count++] = alarm;
	}
}
