#include "triage/diagnosis.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

void set_detail(struct finding *finding, size_t index, const char *word)
{
	free(finding->details[index]);
	finding->details[index] = copy_string(
		word[0] != '-' && word[strspn(word, PLAIN_CHARACTERS)] == '\0' ? word : "NAME");
}

struct digits rate_of(const struct diagnosis *diagnosis, uint64_t count)
{
	return short_number(traffic_rate(diagnosis->traffic, count));
}

bool is_at_least_per_second(const struct diagnosis *diagnosis, uint64_t count, uint64_t rate)
{
	return traffic_rate(diagnosis->traffic, count) >= rate;
}

unsigned percent_of_cpu(const struct diagnosis *diagnosis, uint64_t milliseconds)
{
	return (unsigned)min_u64(scale(milliseconds, 100, diagnosis->traffic->duration_ms),
				 UINT64_C(100) * MAX_CPUS);
}

unsigned whole_percent(unsigned tenths)
{
	return (tenths + 5) / 10;
}
