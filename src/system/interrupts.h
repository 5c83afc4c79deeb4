/* What the rows of /proc/interrupts stand for. */
#ifndef KTICKS_SYSTEM_INTERRUPTS_H
#define KTICKS_SYSTEM_INTERRUPTS_H

#include "system/grid.h"

/* Not a timer's, nor one that CPUs send each other. */
bool is_device_interrupt(const struct grid *lines, size_t row);
/* A device's, unless that is storage, which interrupts once for each request. */
bool may_be_network_interrupt(const struct grid *lines, size_t row);
bool is_shared_interrupt(const struct grid *lines, size_t row);

#endif
