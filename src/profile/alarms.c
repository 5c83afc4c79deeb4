#include "profile/alarms.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parse.h"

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

struct alarm *alarms_find(const struct alarms *alarms, const struct alarm *alarm)
{
	for (size_t i = 0; i < alarms->count; i++)
		if (equal(alarms->list[i].id, alarm->id) &&
		    equal(alarms->list[i].subject, alarm->subject))
			return &alarms->list[i];
	return NULL;
}

void alarms_add(struct alarms *alarms, struct alarm alarm)
{
	struct tally *strings = &alarms->strings;
	struct alarm *same = alarms_find(alarms, &alarm);

	if (same) {
		same->magnitude = max_u64(same->magnitude, alarm.magnitude);
	} else if (alarms->count < MOST_ALARMS) {
		alarms->list = grow(alarms->list, alarms->count, sizeof alarm);
		alarms->list[alarms->count++] =
			(struct alarm){ tally_intern(strings, alarm.id),
					tally_intern(strings, alarm.title),
					tally_intern(strings, alarm.subject),
					tally_intern(strings, alarm.class), alarm.magnitude };
	}
}
