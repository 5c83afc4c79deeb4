/* The figures that triage's --fail-above can hold against a limit. */
#ifndef KTICKS_TRIAGE_METRICS_H
#define KTICKS_TRIAGE_METRICS_H

#include "base/text.h"
#include "triage/traffic.h"

/* `name` is a metric as the user gives it, such as irq or irq:eth0. */
bool is_metric(const char *name);
/* In thousandths. The name must be a metric's. False if these counters do not have it. */
bool measure_metric(const struct traffic *traffic, const char *name, uint64_t *value);

/* "irq[:NAME], ...", for a message. The caller frees it. */
char *list_metrics(void);
/* A line for each, for --help. */
void explain_metrics(struct text *help);

#endif
