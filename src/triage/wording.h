/* Makes a finding's title and advice from its row. */
#ifndef KTICKS_TRIAGE_WORDING_H
#define KTICKS_TRIAGE_WORDING_H

#include "triage/diagnosis.h"

void word_finding(struct finding *finding, const struct traffic *traffic);

#endif
