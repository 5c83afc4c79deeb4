/* What went wrong in a log, and from when to when. */
#ifndef KTICKS_HISTORY_INCIDENTS_H
#define KTICKS_HISTORY_INCIDENTS_H

#include "history/timeline.h"

/* Besides those of the findings. */
#define INCIDENT_STOPPED "traffic-stopped"
#define INCIDENT_BUSY "load-spike"
#define INCIDENT_REBOOT "reboot"
#define INCIDENT_GAP "gap"

/* Each is an alarm with a start and an end. It has no advice, and its command shows more. */
struct incidents {
	struct finding *list; /* those that last for most of the log, and then in order of time */
	size_t count;
};

/* `folder` is the log, as the command line had it. */
void find_incidents(struct incidents *incidents, const struct timeline *timeline,
		    const char *folder);
void incidents_deinit(struct incidents *incidents);

#endif
