/* Shares of the busy ticks, as findings put them into words. */
#ifndef KTICKS_TRIAGE_SHARES_H
#define KTICKS_TRIAGE_SHARES_H

#include "triage/diagnosis.h"

/* False for NULL, and for a row that stands for no single function. */
bool function_has_name(const struct function *function);
/* Whether it reaches so many percent. Where no CPU is loaded, what the time goes to is no fault. */
bool is_heavy(const struct work *work, struct share share, unsigned threshold);
/* Makes it the finding's magnitude and evidence. Always true, so that a measure can end with it. */
bool tell_share(const struct work *work, struct finding *finding, struct share share);
/* Adds for which function the work was done, if that is known. */
void tell_payer(struct finding *finding, struct share share);

#endif
