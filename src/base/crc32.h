/* The CRC-32 of gzip and zlib. Start with 0 and feed the result back in. */
#ifndef KTICKS_BASE_CRC32_H
#define KTICKS_BASE_CRC32_H

#include "base/common.h"

uint32_t crc32_add(uint32_t crc, const void *bytes, size_t length);

#endif
