/* Shares of the busy ticks, as the findings measure them and put them into words. */
#ifndef KTICKS_TRIAGE_SHARES_H
#define KTICKS_TRIAGE_SHARES_H

#include "triage/diagnosis.h"

struct share of_role(const struct diagnosis *diagnosis, enum reach reach, unsigned roles);
/* Empty if `label` is NULL. */
struct share of_label(const struct diagnosis *diagnosis, enum dimension_id by, const char *label);
/* False for NULL, and for a row that stands for no single function. */
bool function_has_name(const struct function *function);
/* Adds the share to the evidence and the weight. Always true, so that a test can end with it. */
bool tell_share(const struct diagnosis *diagnosis, struct finding *finding, struct share share);
/* The same, but only if a CPU is loaded and the share reaches `threshold` percent. */
bool is_heavy(const struct diagnosis *diagnosis, struct finding *finding, struct share share,
	      unsigned threshold);
/* Adds for which function the work was done, if that is known. */
void tell_payer(struct finding *finding, struct share share);

#endif
