/*
 * What kticks refuses to read. Each limit is far above real use, and low enough
 * that endless input is refused within seconds and 256 MB. kticks(8) lists them.
 */
#ifndef KTICKS_BASE_LIMITS_H
#define KTICKS_BASE_LIMITS_H

#define MAX_INPUT_BYTES (UINT32_C(1) << 30)
#define MAX_LINE_BYTES (UINT32_C(1) << 20)
#define MAX_LINES UINT32_C(16000000)
#define MAX_SMALL_FILE_BYTES (UINT32_C(16) << 20)
#define MAX_SNAPSHOT_BYTES (UINT32_C(64) << 20)
#define MAX_PIPED_ELF_BYTES (UINT32_C(128) << 20)
#define MAX_HIT_BUCKETS UINT32_C(16000000)
#define MAX_SYMBOLS UINT32_C(4000000)
#define MAX_NAME_BYTES (UINT32_C(96) << 20)
#define MAX_FUNCTIONS UINT32_C(500000)
#define MAX_CHAINS UINT32_C(1000000)
#define MAX_LABEL_SETS UINT32_C(500000)
#define MAX_PLACES UINT32_C(4200000)
#define MAX_MODULES UINT32_C(20000)
#define MAX_MODULE_BUFFERS UINT32_C(1000)
#define MAX_CHAIN_DEPTH UINT32_C(256)
#define MAX_ANCHORS 8
#define MAX_CPUS UINT32_C(8192)
#define MAX_RULES UINT32_C(10000)
#define MAX_INPUTS UINT32_C(1000000)
#define MAX_WARNINGS UINT32_C(100000)
/* Keeps every sum of counts, and every count times 10000, inside 64 bits. */
#define MAX_TICKS (UINT64_C(1) << 56)

#endif
